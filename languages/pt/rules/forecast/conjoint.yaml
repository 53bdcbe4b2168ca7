# Model-translated from rules/forecast/conjoint.yaml.

prompt: |
  Preveja os resultados de uma análise conjunta. População participante: {population}.{date}{setting}

  {design}

  Número de tarefas como esta por pessoa: {tasks}. Os perfis acima são só um exemplo: cada um é sorteado de novo, com um nível ao
  acaso de cada um destes atributos.

  {attributes}

  Como prever:
  - Indique a média marginal de cada nível: o resultado médio de todos os perfis que o têm, sejam quais forem os seus outros níveis
    e os perfis mostrados ao lado.
  {outcomes}
  - Diga o que as pessoas reais fazem, e não o que deveriam fazer. Elas atentam para poucos atributos, algumas leem por alto, e
    gostos opostos se anulam.
  - Depois indique a sua incerteza sobre cada atributo: a média quadrática do erro que espera cometer em relação a uma amostra
    muito grande, em pontos de 100. Alguns atributos são muito mais difíceis de prever do que outros, por isso avalie cada um.

  Raciocine primeiro, em até 150 palavras: que atributos pesam para quem lê com pressa, o que estudos semelhantes encontraram em
  amostras grandes e o que isso implica aqui.

  Responda apenas com JSON, no formato {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, com uma entrada para cada um destes identificadores.
  Os números seguem a ordem dos níveis em cada linha. Dê uma casa decimal quando ajudar, com ponto decimal.
  {lines}
all_versions: "Faça a previsão para as pessoas de todas as versões em conjunto."
rules: "Nenhum perfil tem estas combinações, por isso a média marginal de um nível reflete também aquilo que o acompanha:\n{rules}"
rule_and: " junto com "
forced: "- Na pergunta {name}, uma média marginal é a porcentagem desses perfis que são escolhidos. Um de {count} é sempre escolhido, por isso a média dos perfis é {mean}, e a dos níveis de cada atributo também deve ser."
optional: "- Na pergunta {name}, uma média marginal é a porcentagem desses perfis que são escolhidos. No máximo um de {count} é escolhido, por isso a média dos perfis fica abaixo de {mean}. Os níveis de todos os atributos devem ter a mesma média."
rating: "- Na pergunta {name}, uma média marginal é a resposta média em pontos de 100, em que \"{low}\" é 0 e \"{high}\" é 100. Os níveis de todos os atributos devem ter a mesma média."
means: "{count} médias marginais de {attribute}: {levels}"
within: ". Exclua aqui todo perfil com {without}, para comparar estes níveis em igualdade de condições"
rule_or: ", ou com "
doubts: "2 números: a sua incerteza sobre a diferença entre dois níveis de {attribute} e, depois, sobre a média marginal de um só nível"
