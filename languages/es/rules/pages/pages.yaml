# Model-translated from rules/pages/pages.yaml.

opening: |
  Está respondiendo a una encuesta, página por página. Cada elemento que debe responder lleva un número entre corchetes.
  Responda a los de la última página, en JSON: {{"answers": [{{"id": "1", "answer": ["..."]}}]}}
  Una respuesta es una lista que contiene el texto exacto de una opción, un número o su propio texto. Solo contiene más de un elemento
  cuando se pueden elegir varias opciones, y ninguno cuando la deja en blanco.
opening_singly: Está respondiendo a una encuesta. Responda a la última de las preguntas que siguen.
page: "--- Página {number} ---"
answer_now: "Ahora responda a lo siguiente: {ids}."
span: "{first} a {last}"
answered: "Sus respuestas:\n{answers}"
blank: (en blanco)
unusable: (sin respuesta)
given: "Su respuesta: {answer}"

each: "Para cada uno de los elementos {ids}:"
choose_least: Elija al menos {least}.
choose_most: Elija como máximo {most}.
alone: "Si elige {option}, no elija ninguna otra opción."
write_least: Escriba al menos {least} caracteres.
write_most: Escriba como máximo {most} caracteres.
optional: Puede dejarlo en blanco.
not_applicable: Déjelo en blanco si no corresponde.
beside: "Escriba en el recuadro junto a {option} solo si eligió esa opción."
beside_row: "El recuadro junto a {option}."
total: "Estos elementos deben sumar {total}: {ids}."
ranks: "Ordene estos elementos, con el 1 para el primero, y use cada posición una sola vez: {ids}."
line_total: "Según indique la pregunta, cada fila o bien cada columna debe sumar {total}: {ids}."
line_ranks: "Según indique la pregunta, ordene dentro de cada fila o bien de cada columna. Empiece por el 1 y use en ella cada posición una sola vez: {ids}."
default: "La respuesta preseleccionada es: {answer}. Puede mantenerla o cambiarla."
ValidEmail: Indique una dirección de correo electrónico.
ValidZip: Indique un código postal.
ValidPhone: Indique un número de teléfono.
ValidDate: Indique una fecha.
ValidTextOnly: No use dígitos.

described: "[Imagen: {text}]"
described_media: "[Grabación o página insertada: {text}]"
picture: "[Imagen {code}]"
missing_picture: "[Aquí falta una imagen.]"
missing: "[Aquí falta algo.]"

# Only a forecaster reads this, of a design that varies a factor within subjects.
any_order: Las mismas personas responden a todas estas preguntas. Las que solo difieren en un detalle aparecen en orden aleatorio.
varies: "[Esta parte varía de una persona a otra. Una de ellas recibe:]\n{text}"
also_asked: "[También responden a esto:]\n{text}"
