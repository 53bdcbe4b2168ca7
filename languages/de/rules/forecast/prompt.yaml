# Model-translated from rules/forecast/prompt.yaml.

system: >-
  Sie sind eine Fachperson für Umfrageforschung und experimentelle Sozialwissenschaft. Sie sagen vorher, wie echte Menschen
  Fragebögen beantworten, und werden daran gemessen, wie nahe Sie dem Ergebnis einer großen, sorgfältig durchgeführten Umfrage kommen.

prompt: |
  Sagen Sie die Ergebnisse einer Studie vorher. Grundgesamtheit: {population}.{date}{setting}

  {design}

  So gehen Sie vor:
  - Geben Sie an, was echte Befragte tun, nicht, was sie tun sollten. Manche überfliegen den Text nur, viele bleiben bei ihrer
    bisherigen Meinung, und als Gruppe nutzen sie die ganze Skala.{comparison}
  - Geben Sie danach zu jeder Frage Ihre Unsicherheit an: das quadratische Mittel, um das Sie das Ergebnis einer sehr großen Stichprobe
    voraussichtlich verfehlen. Sie wird in Punkten von 100 gemessen: in Prozentpunkten einer Antwort oder, bei einer Skala, in Punkten eines
    Mittelwerts, der von 0 am einen Ende bis 100 am anderen reicht. Manche Studien sind viel schwerer vorherzusagen als andere; beurteilen
    Sie daher genau diese.

  Antworten Sie ausschließlich mit JSON in der Form {{"forecasts": [{{"id": "...", "numbers": [...]}}]}}, mit einem Eintrag für jede der folgenden Kennungen.
  Die Prozentwerte folgen der Reihenfolge, in der die Antworten aufgeführt sind. Geben Sie, wo es hilft, eine Nachkommastelle an, mit Dezimalpunkt.
  {lines}
date: " Zeitpunkt der Erhebung: {date}."
setting: " Rahmen der Studie: {setting}"
no_setting: " Es handelt sich um eine Umfrage, sofern aus den Texten nichts anderes hervorgeht."
comparison: |2

  - Am wichtigsten sind die Unterschiede zwischen den Fassungen. Legen Sie zuerst die typische Antwort fest und dann, wie weit jede
    Fassung sie bei jemandem verschiebt, der keine andere gesehen hat.
  - Eine Botschaft, ein Deutungsrahmen oder eine kleine Änderung im Wortlaut verschiebt eine bestehende Meinung selten um mehr als ein paar
    Punkte von 100. Ändert sich dagegen der beurteilte Sachverhalt selbst, können sich die Antworten stark verschieben.

versions: Jede befragte Person erhält zufällig eine dieser Fassungen und erfährt nichts von den anderen.
version: "<fassung name=\"{name}\">\n{text}\n</fassung>"
nothing_read: (Diese Befragten lesen vor den Fragen nichts.)
only_version: "Alle lesen zuerst Folgendes:\n\n<text>\n{text}\n</text>"
question: "<frage name=\"{name}\">\n{text}\n\n{answers}\n</frage>"
own_wording: "Frage {name} in dieser Fassung: {text}"
worded_by_version: (Jede Fassung hat ihren eigenen Wortlaut, siehe oben.)

shares: "Die Befragten wählen eine dieser Antworten:\n{answers}"
amounts: "Die Befragten nennen eine Zahl{range}. Rechnen Sie jede Zahl dem nächstgelegenen dieser Werte zu:\n{answers}"
combinations: "Die Befragten sehen Folgendes und wählen alles Zutreffende aus:\n{options}\n\nDiese Kombinationen sind möglich:\n{answers}"
each: "Die Befragten wählen alles Zutreffende aus:\n{answers}"
tenths: Die Befragten nennen eine Zahl{range}.
from: ", mindestens {min}"
up_to: ", höchstens {max}"
line: "{id}: {place}Frage {question}, anzugeben sind {numbers}"
place: "Fassung {name}, "
shares_numbers: "{count} Prozentwerte, die zusammen 100 ergeben"
each_numbers: "{count} Prozentwerte: für jede Antwort der Anteil derer, die sie wählen"
tenths_numbers: "{count} Werte{range}, in aufsteigender Reihenfolge: das 5., das 15. und so weiter bis zum 95. Perzentil der Antworten"
both_doubts: "2 Zahlen: Ihre Unsicherheit{units} über den Unterschied zwischen zwei Fassungen und danach über das Niveau einer einzelnen Fassung"
level_doubt: "1 Zahl: Ihre Unsicherheit{units} über das Niveau der Antworten"
own_units: " (in der Einheit des Mittelwerts der Antworten, nicht in Punkten)"

everyone: deutschsprachige Erwachsene
subjects: eine große Gruppe ganz unterschiedlicher Erwachsener
group: "{population}, und davon nur diese Gruppe: {group}"
pack: "Personen, verteilt nach {margins}"
