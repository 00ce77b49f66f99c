from bioid_app.cli.main import main

main()
