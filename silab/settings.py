"""Settings from the environment."""

import os


def setting(name: str) -> str | None:
    """None when unset or blank. A desktop client passes a setting left blank as its raw `${placeholder}`."""
    value = os.environ.get(name, "").strip()
    return None if not value or (value.startswith("${") and value.endswith("}")) else value
