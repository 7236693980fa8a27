"""The claims of Fabian and Špaček, in the order of their paper."""
