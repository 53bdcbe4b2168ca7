# Written by scripts/fit_calibration.py. docs/forecast.md gives the method, and how well it holds.
prompt: "ee63ca53"
credit: "Collected by Hewitt, Ashokkumar, Ghezae and Willer for \"Predicting Results of Social Science Experiments Using Large Language Models\", mostly from Time-sharing Experiments for the Social Sciences. Each study's texts are its authors'."
studies: 81
coverage: 0.878
calibration: {"slope": 0.851, "effects": {"factor": 1.025, "growth": 0.687, "added": 0.0}, "means": {"factor": 1.065, "growth": 0.0, "added": 0.0}, "shares": {"factor": 1.04, "growth": 0.0, "added": 0.0}}
