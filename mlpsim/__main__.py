from mlpsim.cli import main

main(prog_name="mlpsim")
