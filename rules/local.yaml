# What the local model reads beyond its rule and its question.

# Its reply is begun for it. Each start ends in an opening quote, and the closing one shows where the answer ends.
one_start: My answer is "
several_start: My answers are "

# The tool loop. Each request follows the question or the last tool's result.
skill_request: "Do not answer yet. {description}\nName one of these skills:\n{options}"
skill_start: The skill that fits this question is "
modules_request: "{description}\nName the modules that you need, from these:\n{options}"
modules_start: The modules that I need are "
tool_result: "Result of {name}:\n{result}"
answer_request: "Now answer the question.\n\n{prompt}"
