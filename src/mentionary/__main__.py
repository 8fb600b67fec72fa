from mentionary.cli import main

main()
