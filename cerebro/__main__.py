from cerebro.cli import main

main()
