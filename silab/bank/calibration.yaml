# Written by scripts/fit_calibration.py. docs/forecast.md gives the method, and how well it holds.
prompt: "54b5aea3"
credit: "Collected by Hewitt, Ashokkumar, Ghezae and Willer for \"Predicting Results of Social Science Experiments Using Large Language Models\", mostly from Time-sharing Experiments for the Social Sciences. Each study's texts are its authors'."
studies: 81
coverage: 0.889
calibration: {"slope": 0.878, "effects": {"factor": 1.065, "growth": 0.99, "added": 0.0}, "means": {"factor": 1.167, "growth": 0.0, "added": 0.0}, "shares": {"factor": 1.094, "growth": 0.0, "added": 0.0}}
arms: {"own": 0.985, "stretch": 0.095}
