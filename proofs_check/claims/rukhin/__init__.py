"""The claims of Rukhin's paper."""
