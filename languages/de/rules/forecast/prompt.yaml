# Model-translated from rules/forecast/prompt.yaml.

system: "Sie sind eine Fachperson für Umfrageforschung und experimentelle Sozialwissenschaft. Sie sagen vorher, was echte Menschen in Studien sagen und tun, und werden daran gemessen, wie nahe Sie dem Ergebnis einer großen, sorgfältig durchgeführten Studie kommen."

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

  Überlegen Sie zuerst, in höchstens 150 Wörtern: was die Manipulation für jemanden ändert, der eilig liest, was ähnliche Studien
  ergaben, als sie mit großen Stichproben wiederholt wurden, und was daraus hier folgt.

  Antworten Sie ausschließlich mit JSON in der Form {{"reasoning": "...", "forecasts": [{{"id": "...", "numbers": [...]}}]}}, mit einem Eintrag für jede der folgenden Kennungen.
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

versions: "Jede befragte Person erhält zufällig eine der Fassungen {names} und erfährt nichts von den anderen. Hier ist die Studie in der Reihenfolge, in der die Befragten sie erleben. Einen <text> lesen alle, eine <fassung> nur die dort genannten Fassungen."
no_versions: "Hier ist die Studie in der Reihenfolge, in der die Befragten sie erleben."
text: "<text>\n{text}\n</text>"
nothing_read: "(Hier steht nichts.)"
question: "[Frage {name}] {text}"
also_asked: "[Außerdem gefragt] {text}"
for_some: "(Manche überspringen dies wegen früherer Antworten.)"
for_those: "(Von denen, die „{question}“ beantworten, erhalten dies nur die mit der Antwort {answers}.)"
screens: "(Nach dieser Antwort werden Personen ausgeschlossen. Weiter geht es mit der Antwort {answers}.)"
one_person: "Manches unterscheidet sich zwischen den Personen einer Fassung, durch Zufall oder durch ihre Antworten: welche Items sie erhalten, deren Reihenfolge oder eingesetzte Wörter. Gezeigt wird, was eine Person erlebt hat. Ihre Vorhersage gilt für alle."
part: "[Teil von Frage {name}] {text}"
same_answers: "(Dieselben Antworten.)"
reversed: "Gezählt wird {total} minus diese Zahl."
score: "[Frage {name}] Dies wird niemand gefragt. Es ist der Punktwert einer Person{range}: {times}der Mittelwert der Zahlen aller Teile, die sie beantwortet hat."
times: "{count} mal "
share_score: "[Frage {name}] Dies wird niemand gefragt. Es ist die Zahl der Antwort, die eine Person auf den zugehörigen Teil gegeben hat. Die Antworten sind, in dieser Reihenfolge, 1 und 0."
version: "<fassung name=\"{name}\">\n{text}\n</fassung>"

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
difference_numbers: "1 Zahl: ihr Mittelwert minus der von Fassung {name}{units}"
share_difference_numbers: "1 Zahl: ihr Prozentwert für \"{answer}\" minus der von Fassung {name}"
in_points: ", in Punkten von 100, wobei \"{low}\" 0 und \"{high}\" 100 ist"
within_doubts: "2 Zahlen: Ihre Unsicherheit{units} über den Unterschied zwischen zwei der Fragen {names} oder zwei Fassungen und danach über ein einzelnes Niveau"
both_doubts: "2 Zahlen: Ihre Unsicherheit{units} über den Unterschied zwischen zwei Fassungen und danach über das Niveau einer einzelnen Fassung"
level_doubt: "1 Zahl: Ihre Unsicherheit{units} über das Niveau der Antworten"
own_units: " (in der Einheit des Mittelwerts der Antworten, nicht in Punkten)"

everyone: deutschsprachige Erwachsene
subjects: eine große Gruppe ganz unterschiedlicher Erwachsener
group: "{population}, und davon nur diese Gruppe: {group}"
pack: "Personen, verteilt nach {margins}"
