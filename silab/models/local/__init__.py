"""The embedded model: open weights on this machine's CPU. The README beside this gives the method."""
