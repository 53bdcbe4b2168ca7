# Model-translated from rules/pages/pages.yaml.

opening: |
  Você está respondendo a uma pesquisa, uma página de cada vez. Cada item a ser respondido tem um número entre colchetes.
  Responda aos itens da última página, em JSON: {{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  Uma resposta é uma lista que contém o texto exato de uma opção, um número ou o seu próprio texto. Ela só contém mais de um elemento
  quando é possível escolher várias opções, e nenhum quando você deixa o item em branco.
opening_singly: Você está respondendo a uma pesquisa. Responda à última das perguntas abaixo.
page: "--- Página {number} ---"
answer_now: "Agora responda ao seguinte: {ids}."
span: "{first} a {last}"
answered: "Suas respostas:\n{answers}"
blank: (em branco)
unusable: (sem resposta)
given: "Sua resposta: {answer}"

each: "Para cada um dos itens {ids}:"
choose_least: Escolha pelo menos {least}.
choose_most: Escolha no máximo {most}.
alone: "Se escolher {option}, não escolha nenhuma outra opção."
write_least: Escreva pelo menos {least} caracteres.
write_most: Escreva no máximo {most} caracteres.
optional: Você pode deixar em branco.
not_applicable: Deixe em branco se não se aplicar.
beside: "Preencha o campo ao lado de {option} somente se tiver escolhido essa opção."
beside_row: "O campo ao lado de {option}."
total: "Estes itens devem somar {total}: {ids}."
ranks: "Ordene estes itens, sendo 1 o primeiro, e use cada posição uma única vez: {ids}."
line_total: "Conforme a pergunta, cada linha ou então cada coluna deve somar {total}: {ids}."
line_ranks: "Conforme a pergunta, ordene dentro de cada linha ou então de cada coluna. Comece pelo 1 e use nela cada posição uma única vez: {ids}."
default: "A resposta já preenchida é: {answer}. Você pode mantê-la ou alterá-la."
ValidEmail: Informe um endereço de e-mail.
ValidZip: Informe um CEP (código postal).
ValidPhone: Informe um número de telefone.
ValidDate: Informe uma data.
ValidTextOnly: Não use algarismos.

described: "[Imagem: {text}]"
described_media: "[Gravação ou página incorporada: {text}]"
picture: "[Imagem {code}]"
missing_picture: "[Falta uma imagem aqui.]"
missing: "[Falta algo aqui.]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: As mesmas pessoas respondem a todas estas perguntas. As que diferem apenas em um detalhe aparecem em ordem aleatória.
varies: "[Esta parte varia de pessoa para pessoa. Uma delas recebe:]\n{text}"
also_asked: "[Também respondem a isto:]\n{text}"
