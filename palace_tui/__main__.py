from palace_tui.main import main

main()
