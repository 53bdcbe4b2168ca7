# Model-translated from rules/forecast/prompt.yaml.

system: "Você é especialista em pesquisas de opinião e em ciências sociais experimentais. Você prevê o que pessoas reais dizem e fazem em estudos, e sua avaliação depende de quanto você se aproxima dos resultados de um estudo amplo e bem conduzido."

prompt: |
  Preveja os resultados de um estudo. População participante: {population}.{date}{setting}

  {design}

  Como fazer a previsão:
  - Diga o que as pessoas entrevistadas realmente fazem, e não o que deveriam fazer. Algumas leem por alto, muitas mantêm a opinião
    que já tinham e, em conjunto, elas usam a escala inteira.{comparison}
  - Depois, indique a sua incerteza em cada pergunta: a raiz do erro quadrático médio que você espera cometer em relação ao que uma amostra
    muito grande daria. Ela é expressa em pontos de 100: pontos percentuais de uma resposta ou, em uma escala, pontos de uma média que vai de 0
    em um extremo a 100 no outro. Alguns estudos são muito mais difíceis de prever do que outros; por isso, avalie este em particular.

  Raciocine primeiro, em até 150 palavras: o que a manipulação muda para quem lê com pressa, o que estudos parecidos
  encontraram quando foram repetidos com amostras grandes e o que isso implica aqui.

  Responda somente com JSON, no formato {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, com uma entrada para cada um destes identificadores.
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

versions: "Cada pessoa entrevistada recebe por sorteio uma das versões {names} e nunca fica sabendo das outras. Este é o estudo, na ordem em que aparece. Todas as pessoas leem um <texto>, e só as das versões indicadas leem uma <versão>."
no_versions: "Este é o estudo, na ordem em que aparece."
text: "<texto>\n{text}\n</texto>"
nothing_read: "(Nada aqui.)"
question: "[Pergunta {name}] {text}"
also_asked: "[Também se pergunta] {text}"
for_some: "(Algumas pessoas pulam isto, conforme as respostas anteriores.)"
for_those: "(De quem responde a “{question}”, isto é só para quem diz {answers}.)"
screens: "(Algumas pessoas são excluídas por esta resposta. Continua quem diz {answers}.)"
one_person: "Uma parte varia entre as pessoas de uma mesma versão, por sorteio ou conforme o que respondem: quais itens recebem, a ordem deles ou palavras inseridas. Isto é o que uma pessoa viu. Faça a previsão para todas."
part: "[Parte da pergunta {name}] {text}"
same_answers: "(As mesmas respostas.)"
reversed: "Conta como {total} menos esse número."
score: "[Pergunta {name}] Isto não é perguntado a ninguém. É a pontuação de uma pessoa{range}: {times}a média dos números das partes que ela respondeu."
times: "{count} vezes "
share_score: "[Pergunta {name}] Isto não é perguntado a ninguém. É o número da resposta que uma pessoa deu à sua parte. As respostas são, nesta ordem, 1 e 0."
version: "<versão nome=\"{name}\">\n{text}\n</versão>"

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
difference_numbers: "1 número: a sua média menos a da versão {name}{units}"
share_difference_numbers: "1 número: a sua porcentagem de \"{answer}\" menos a da versão {name}"
in_points: ", em pontos de 100, sendo \"{low}\" igual a 0 e \"{high}\" igual a 100"
within_doubts: "2 números: a sua incerteza{units} sobre a diferença entre duas das perguntas {names} ou duas versões e, depois, sobre um só nível"
both_doubts: "2 números: a sua incerteza{units} sobre a diferença entre duas versões e, depois, sobre o nível de uma só versão"
level_doubt: "1 número: a sua incerteza{units} sobre o nível das respostas"
own_units: " (nas unidades da média das respostas, e não em pontos)"

everyone: pessoas adultas de língua portuguesa
subjects: um grupo grande e variado de pessoas adultas
group: "{population} e, dentro dessa população, apenas este grupo: {group}"
pack: "pessoas com esta composição: {margins}"
