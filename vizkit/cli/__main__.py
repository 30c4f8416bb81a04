from vizkit.cli import main

main()
