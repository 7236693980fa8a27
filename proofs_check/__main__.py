from proofs_check.cli.app import main

main()
