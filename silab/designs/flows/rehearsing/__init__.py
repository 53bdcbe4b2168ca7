"""Walking a flow with no model: a stand-in who answers, and the answers that lead it to a question."""
