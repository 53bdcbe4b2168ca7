# Words that questionnaires use. Letter case, spaces and punctuation do not count.

# A spreadsheet's columns, and the other names that each may have.
columns:
  id: [id, question id, qid, name, variable, variable name]
  text: [text, question text, question, wording, prompt, label, item]
  type: [type, question type, answer type, response type, kind]
  options: [options, choices, answers, answer options, response options, responses, scale]
  off_scale: [off scale, off scale options]
  min: [min, minimum]
  max: [max, maximum]

# What its type column may say. "Multiple choice" is absent: people mean one answer by it as often as several.
types:
  options: [options, choice, single, single choice, select one, radio, dropdown, nominal, categorical]
  scale: [scale, ordered, ordered scale, ordinal, likert, rating]
  several: [several, several choices, multi, multi select, select multiple, select all, checkbox, checkboxes]
  number: [number, numeric, decimal, slider]
  whole: [whole, whole number, integer]
  free_text: [free text, text, open, open ended, open text, essay]

# Choices that are off the scale wherever they stand, alone or joined by a slash; and the starts of others.
off_scale:
  [No answer, Not applicable, Does not apply, Doesn't apply, N/A, Refused, Refuse to answer, Keine Angabe, Sans réponse,
   No contesta, No aplica, Não se aplica, 不适用]
off_scale_starts:
  [Prefer not to, I prefer not to, I would prefer not to, I'd prefer not to, Rather not say, I'd rather not say,
   I would rather not say, Decline to, Je préfère ne pas, Prefiero no, Prefiro não, Möchte ich nicht sagen, 不愿]

# Off the scale at an end of the list, and a midpoint between two answers.
unsure:
  [Don't know, Do not know, I don't know, I do not know, No opinion, Not sure, I'm not sure, I am not sure, Unsure,
   Can't say, Cannot say, Can't choose, Can't remember, Don't remember, I don't remember, Weiß nicht, Ich weiß nicht,
   Ich weiß es nicht, Ne sais pas, Je ne sais pas, Ne sait pas, No sé, No lo sé, No sabe, Não sei, Não sabe, Non so,
   DK, No idea, I have no idea, Can't tell, Hard to say, Can't recall, Don't recall,
   Weet niet, Weet ik niet, Geen mening, Vet ej, Vet inte, Vet ikke, Ved ikke, En osaa sanoa, Nie wiem, Trudno powiedzieć,
   Не знаю, Затрудняюсь ответить, わからない, 不知道, 不确定]

# Unordered options that stay last when the others are shuffled; and the starts of others.
catch_all:
  [Other, Others, None, Neither, Both, Something else, Someone else, Somewhere else, Don't know, Not sure, Unsure,
   Sonstiges, Sonstige, Andere, Weiß nicht, Autre, Otro, Otra, Outro, Outra, 其他]
catch_all_starts:
  [None of the, None of those, All of the above, All of these, Neither of the, Both of the, Some other, Other please,
   Nichts davon, Keine davon, Aucun de, Aucune de, Ninguno de, Ninguna de, Nenhum d, Nenhuma d, 以上都]

# In a select-all question these are an answer, by which every other option is not chosen.
none: [None, Nothing, Neither, No one, Nobody, Keine, Nichts, Aucun, Aucune, Ninguno, Ninguna, Nenhum, Nenhuma, 都没有, 无]
none_starts:
  [None of, Neither of, Nothing of, I did none, I have none, I would not do any, I have not done any, Nichts davon, Keine davon,
   Keine der, Aucun de, Aucune de, Ninguno de, Ninguna de, Nenhum d, Nenhuma d, 以上都不, 以上都没, 以上均]
