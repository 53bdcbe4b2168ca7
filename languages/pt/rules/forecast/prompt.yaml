# Model-translated from rules/forecast/prompt.yaml.

system: >-
  Você é especialista em pesquisas de opinião e em ciências sociais experimentais. Você prevê como pessoas reais respondem a
  questionários, e sua avaliação depende de quanto você se aproxima dos resultados de uma pesquisa ampla e bem conduzida.

prompt: |
  Preveja os resultados de um estudo. População participante: {population}.{date}{setting}

  {design}

  Como fazer a previsão:
  - Diga o que as pessoas entrevistadas realmente fazem, e não o que deveriam fazer. Algumas leem por alto, muitas mantêm a opinião
    que já tinham e, em conjunto, elas usam a escala inteira.{comparison}
  - Depois, indique a sua incerteza em cada pergunta: a raiz do erro quadrático médio que você espera cometer em relação ao que uma amostra
    muito grande daria. Ela é expressa em pontos de 100: pontos percentuais de uma resposta ou, em uma escala, pontos de uma média que vai de 0
    em um extremo a 100 no outro. Alguns estudos são muito mais difíceis de prever do que outros; por isso, avalie este em particular.

  Responda somente com JSON, no formato {{"forecasts": [{{"id": "...", "numbers": [...]}}]}}, com uma entrada para cada um destes identificadores.
  As porcentagens seguem a ordem em que as respostas estão listadas. Use uma casa decimal quando for útil, com ponto decimal.
  {lines}
date: " Data da coleta: {date}."
setting: " Contexto do estudo: {setting}"
no_setting: " Trata-se de uma pesquisa por questionário, a menos que os textos indiquem outra coisa."
comparison: |2

  - O que mais conta são as diferenças entre as versões. Defina primeiro a resposta típica e, depois, quanto cada versão a desloca
    em alguém que não viu nenhuma outra.
  - Uma mensagem, um enquadramento ou uma pequena mudança de redação raramente desloca uma opinião formada em mais do que alguns pontos
    em 100. Uma mudança nos próprios fatos que estão sendo julgados pode alterar muito as respostas.

versions: Cada pessoa entrevistada recebe uma destas versões por sorteio e nunca fica sabendo das outras.
version: "<versão nome=\"{name}\">\n{text}\n</versão>"
nothing_read: (Estas pessoas não leem nada antes das perguntas.)
only_version: "Todas as pessoas leem primeiro o seguinte:\n\n<texto>\n{text}\n</texto>"
question: "<pergunta nome=\"{name}\">\n{text}\n\n{answers}\n</pergunta>"
own_wording: "Pergunta {name} nesta versão: {text}"
worded_by_version: (Cada versão tem a sua própria redação, apresentada acima.)

shares: "As pessoas entrevistadas escolhem apenas uma destas respostas:\n{answers}"
amounts: "As pessoas entrevistadas informam um número{range}. Atribua cada número ao mais próximo destes valores:\n{answers}"
combinations: "As pessoas entrevistadas veem estas opções e marcam todas as que se aplicam:\n{options}\n\nEstas são as combinações possíveis:\n{answers}"
each: "As pessoas entrevistadas marcam todas as opções que se aplicam:\n{answers}"
tenths: As pessoas entrevistadas informam um número{range}.
from: ", no mínimo {min}"
up_to: ", no máximo {max}"
line: "{id}: {place}pergunta {question}, indique {numbers}"
place: "versão {name}, "
shares_numbers: "{count} porcentagens cuja soma seja 100"
each_numbers: "{count} porcentagens: para cada resposta, a porcentagem de pessoas que a escolhem"
tenths_numbers: "{count} valores{range}, em ordem crescente: os percentis 5, 15 e assim por diante até o 95 das respostas"
both_doubts: "2 números: a sua incerteza{units} sobre a diferença entre duas versões e, depois, sobre o nível de uma só versão"
level_doubt: "1 número: a sua incerteza{units} sobre o nível das respostas"
own_units: " (nas unidades da média das respostas, e não em pontos)"

everyone: pessoas adultas de língua portuguesa
subjects: um grupo grande e variado de pessoas adultas
group: "{population} e, dentro dessa população, apenas este grupo: {group}"
pack: "pessoas com esta composição: {margins}"
