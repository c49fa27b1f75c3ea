from probtree.cli import main

main()
