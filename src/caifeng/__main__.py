from caifeng.cli import main

main()
