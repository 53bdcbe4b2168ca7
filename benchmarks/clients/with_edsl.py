"""N subjects answer one question through EDSL's Anthropic route, with its remote services off."""

import sys

from edsl import Agent, AgentList, Model, QuestionFreeText

calls, name, system, question = int(sys.argv[1]), *sys.argv[2:]
model = Model(name, service_name="anthropic")
model.rpm = model.tpm = 10**9
agents = AgentList([Agent(traits={"about": f"{system} {number}"}) for number in range(calls)])
job = QuestionFreeText(question_name="give", question_text=question).by(agents).by(model)
results = job.run(disable_remote_inference=True, disable_remote_cache=True, offload_execution=False, cache=False)
answers = results.select("give").to_list()
assert len(answers) == calls
assert all(answers)
