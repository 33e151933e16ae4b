from attendo_export.cli import main

main()
