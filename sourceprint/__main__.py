from sourceprint.cli import main

main()
