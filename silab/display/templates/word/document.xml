<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{# Widths are in twentieths of a point. Word needs an element's children in the order of its schema. #}
{% macro text(words, italic=false) %}
<w:r><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>{% if italic %}<w:i/>{% endif %}<w:sz w:val="20"/></w:rPr><w:t xml:space="preserve">{{ words }}</w:t></w:r>
{%- endmacro %}
{% macro row(cells, is_header=false) %}
<w:tr><w:trPr><w:cantSplit/>{% if is_header %}<w:tblHeader/>{% endif %}</w:trPr>
{% for cell in cells %}
<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0] }}" w:type="dxa"/>{% if is_header %}<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>{% endif %}</w:tcPr>
<w:p><w:pPr><w:spacing w:before="30" w:after="30"/>{% if loop.first %}<w:ind w:left="{{ 0 if is_header else 160 }}"/>{% else %}<w:jc w:val="right"/>{% endif %}</w:pPr>{{ text(cell) }}</w:p></w:tc>
{% endfor %}
</w:tr>
{%- endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:body>
<w:p><w:pPr><w:keepNext/><w:spacing w:after="120"/></w:pPr>{{ text(table.title, true) }}</w:p>
<w:tbl>
<w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders></w:tblPr>
<w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{{ row(table.columns, true) }}
{% for panel in table.panels %}
<w:tr><w:tc><w:tcPr><w:gridSpan w:val="{{ table.columns | length }}"/></w:tcPr>
<w:p><w:pPr><w:keepNext/><w:spacing w:before="80" w:after="30"/></w:pPr>{{ text(panel.heading, true) }}</w:p></w:tc></w:tr>
{% for cells in panel.rows %}
{{ row(cells) }}
{% endfor %}
{% endfor %}
</w:tbl>
<w:p><w:pPr><w:spacing w:before="120"/></w:pPr>{{ text("Note. ", true) }}{{ text(table.note) }}</w:p>
</w:body>
</w:document>
