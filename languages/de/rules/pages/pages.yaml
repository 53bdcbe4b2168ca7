# Model-translated from rules/pages/pages.yaml.

opening: |
  Sie nehmen an einer Umfrage teil und sehen sie Seite für Seite. Alles, was zu beantworten ist, trägt eine Nummer in eckigen Klammern.
  Beantworten Sie die Fragen der letzten Seite, und zwar als JSON: {{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  Eine Antwort ist eine Liste, die den genauen Wortlaut einer Antwortmöglichkeit, eine Zahl oder Ihren eigenen Text enthält. Mehrere Einträge
  hat sie nur, wenn Mehrfachnennungen möglich sind, und keinen, wenn Sie sie leer lassen.
opening_singly: Sie nehmen an einer Umfrage teil. Beantworten Sie die letzte der folgenden Fragen.
page: "--- Seite {number} ---"
answer_now: "Bitte beantworten Sie jetzt {ids}."
span: "{first} bis {last}"
answered: "Ihre Antworten:\n{answers}"
blank: (leer gelassen)
unusable: (keine Antwort)
given: "Ihre Antwort: {answer}"

each: "Jeweils für {ids}:"
choose_least: Wählen Sie mindestens {least} aus.
choose_most: Wählen Sie höchstens {most} aus.
alone: "Wenn Sie {option} wählen, wählen Sie nichts anderes."
write_least: Schreiben Sie mindestens {least} Zeichen.
write_most: Schreiben Sie höchstens {most} Zeichen.
optional: Sie können die Antwort leer lassen.
not_applicable: Lassen Sie die Antwort leer, wenn die Frage nicht auf Sie zutrifft.
beside: "Füllen Sie das Feld neben {option} nur aus, wenn Sie diese Antwort gewählt haben."
beside_row: "Das Feld neben {option}."
total: "Diese Angaben müssen zusammen {total} ergeben: {ids}."
ranks: "Bringen Sie Folgendes in eine Rangfolge, beginnend mit 1, und vergeben Sie jeden Rang nur einmal: {ids}."
line_total: "Je nach Frage muss jede Zeile oder aber jede Spalte zusammen {total} ergeben: {ids}."
line_ranks: "Bilden Sie je nach Frage in jeder Zeile oder aber in jeder Spalte eine Rangfolge, beginnend mit 1, und vergeben Sie dort jeden Rang nur einmal: {ids}."
default: "Voreingestellt ist: {answer}. Sie können das beibehalten oder ändern."
ValidEmail: Geben Sie eine E-Mail-Adresse an.
ValidZip: Geben Sie eine Postleitzahl an.
ValidPhone: Geben Sie eine Telefonnummer an.
ValidDate: Geben Sie ein Datum an.
ValidTextOnly: Verwenden Sie keine Ziffern.

described: "[Bild: {text}]"
described_media: "[Aufnahme oder eingebettete Seite: {text}]"
picture: "[Bild {code}]"
missing_picture: "[Hier fehlt ein Bild.]"
missing: "[Hier fehlt etwas.]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: Dieselben Personen beantworten alle diese Fragen. Fragen, die sich nur in einem Detail unterscheiden, erscheinen in zufälliger Reihenfolge.
varies: "[Dieser Teil ist je nach Person verschieden. Eine davon erhält:]\n{text}"
also_asked: "[Außerdem wird dies beantwortet:]\n{text}"
