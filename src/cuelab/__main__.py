from cuelab.cli import main

main()
