from benchmarks.error_rates.runner import run_command

if __name__ == "__main__":
    run_command()
