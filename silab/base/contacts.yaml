# What the gate masks in people's texts, as regular expressions in which spaces and line breaks count for nothing.

# Only alphabets, since Chinese or Japanese puts no space between an address and the words around it.
email: |
  [\da-zA-ZÀ-ӿ_.%+'-]{1,64} (?: @ | \s?[(\[]at[)\]]\s? ) [\da-zA-ZÀ-ӿ-]{1,63}
  (?: (?: \. | \s?[(\[]dot[)\]]\s? ) [\da-zA-ZÀ-ӿ-]{1,63} ){1,6}

# As in "jo dot doe at gmail dot com". Since "look at example.com" is no address, one with a plain point must be at a
# well-known mail service. The words for @ and the point are model-translated.
spelt email: |
  (?<![\da-zà-ӿ_.%+'-]) [\da-zà-ӿ_.%+'-]{1,64}
  (?: \s(?:dot|punkt|punto|ponto|underscore)\s [\da-zà-ӿ_.-]{1,64} ){0,3}
  (?: \s(?:at|ät|arroba|arobase|chiocciola)\s | \s?[(\[{<]\s?at\s?[)\]}>]\s? | [_-]at[_-] | \s?@\s? )
  (?:
    (?: g\s?mail|googlemail|hotmail|outlook|yahoo|icloud|aol|proton(?:mail)?|gmx|t-online|web(?=\.de)|yandex|qq|163|naver )
    (?: \s?\.\s?(?:com|net|de|fr|es|it|ru|me|co\.uk) | \.[a-z]{2} ) \b
  | (?!(?:the|a|that|this)\s) (?:[\da-zà-ӿ-]{1,63} (?:\.|\s(?:dot|punkt|punto|ponto)\s) ){0,3} [\da-zà-ӿ-]{1,63}
    (?: \s(?:dot|punkt|punto|ponto|point(?=\s(?:com|fr|org)\b))\s | \s?[(\[{<]\s?dot\s?[)\]}>]\s? | [_-]dot[_-] )
    (?: com|org|net|edu|gov|info|io|(?:co|ac)(?:\.|\sdot\s)[a-z]{2}|uk|ca|au|de|ch|fr|es|nl|br|mx|cn|jp|it|in|se|no|dk ) \b
  )

# Longer than any phone number, or in the shape of a card's number, an IBAN, or an American, Brazilian or British id.
# Letters before a long number make it a passport's or the like, unless it is a round sum such as IDR5000000.
id number: |
  (?<![\d.,+])
  (?: (?![1-9]\d{0,2}(?:\s?000)+(?!\d))
      (?: \d{16,} [Xx]? | \d{4}(?:[\s-]\d{4}){3}(?:[\s-]?\d{1,4})? | \d{6}[\s-]\d{8}[\s-]\d{3}[\dXx] )
    | \d{3}-\d\d-\d{4} | \d{3}\.\d{3}\.\d{3}-\d\d
    | \b[A-Z]{2}\d\d (?:\s?[A-Z]{4})? (?:\s?\d){10,30}
    | \b[A-Z]{2} (?:\s?\d\d){3} \s?[A-D]\b
    | \b[A-Z]{1,4}-?\d{7,} (?<!000)(?<!999)(?<!001) [A-Z]?\b
  ) (?!\d)

# The `phonenumbers` library finds phone numbers. These look like one, and are a date, years, a round sum or a decimal.
no phone: |
  \d{4}[-./]\d\d?[-./]\d\d? | \d\d?[-./]\d\d?[-./]\d{4}
  | \(? (?:19|20)\d\d \s?[-–/]\s? (?:19|20)\d\d \)?
  | [1-9]\d{0,2} (?:[\s.]?\d{3})? [\s.]?000
  | [1-9][\d\s.]{0,7}0[01] \s?[-–]\s? [1-9][\d\s.]{0,8}(?:00|99)
  | \d\d?\.\d+ | [1-9]\d*\.\d\d?

# In a persona's field, so is any number of up to nine digits or any range, such as an income.
quantity: |
  [1-9] (?:[\s.]?\d){0,8} | \(? [1-9][\d\s.]{0,10} [-–/] \s? [1-9][\d\s.]{0,10} \)? | [1-9]\d*\.\d+

# Masked only in what a person wrote, each as its key. As a survey's options, they would name sites and places.
written:
  link: |
    (?: https?:// | www\. | \b[\w-]{1,63}\.[a-z]{2,6}/ ) \S*[\w/]
  account: |
    (?<!\w) @\w[\w.]*\w
  # Prolific's and Mechanical Turk's, which people type in order to be paid
  participant id: |
    \b(?: [\da-f]{24} | A(?=[A-Z]{0,12}\d)[\dA-Z]{10,20} )\b
  postal code: |
    \b(?: [A-Z]{1,2}\d[A-Z\d]?\s\d[A-Z]{2} | [A-Z]\d[A-Z]\s?\d[A-Z]\d | [A-Z]{2}\s\d{5}(?:-\d{4})? )\b
  address: |
    (?:
      # 12 Elm Street, Apt 4
      \b\d{1,6}[A-Za-z]?,? \s
      (?: (?:[A-Z\d][\w.'-]*\s){1,4}
          (?i: street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|court|ct|place|pl|way|close|crescent
             |terrace|square|highway|hwy|circle|parkway|gardens|grove|row )
        | (?:(?!(?:a|an|the|on|in|of|to|down|up)\s)[a-z]+\s){1,2} (?: street|st|road|rd|avenue|ave|lane|blvd ) )\b
      (?: \.?,?\s (?i: apt|apartment|flat|unit|suite ) \.?\s?\#?\d\w* )?
      # Lindenstraße 12, Berliner Straße 12
    | \b(?: [A-ZÄÖÜÅ][\w-]{1,40}\s? )
      (?i: straße|strasse|str\.|weg|gasse|platz|allee|straat|laan|plein|gatan|vägen|gade|vej|veien|katu ) \s?\d{1,4}[a-z]?\b
      # 12 rue des Lilas
    | \b\d{1,4},?\s (?i: rue|avenue|boulevard|chemin|allée|impasse|quai ) \s (?:(?:des?|du|la)\s|[dl]['’]){0,2}
      [\w-]+ (?:\s[A-ZÉ][\w-]+){0,3}
      # Calle Mayor 12
    | \b(?: Calle|Avenida|Plaza|Paseo|Via|Viale|Piazza|Corso|Rua|ul\. ) \s (?:[\w.'-]+,?\s){1,4}? \d{1,5}[a-z]?\b
    | \b(?i: p\.?\s?o\.?\s?box|postfach ) \s\d+
    )
    # The town, and the postal code before or after it
    (?: \.?,\s (?:\d{4,5}\s(?:[A-Z]{2}\s)?)? (?!I\b) [A-ZÀ-Ý][\w-]+ (?:\s(?!I\b)[A-ZÀ-Ý][\w-]+){0,2} (?:\s\d{5}(?:-\d{4})?\b)? ){0,2}

# A name, after the introduction or title that is the first group.
name: |
  \b( (?: (?i: my\sname\sis|my\sname['’]s|ich\sheiße|mein\sname\sist|je\sm['’]appelle|me\sllamo|mi\snombre\ses|mi\schiamo
               |meu\snome\sé|ik\sheet|mijn\snaam\sis|jag\sheter|jeg\shedder )
          | (?:Mrs?|Ms|Dr|Prof|Herrn?|Mme|Sra?)\.? ) \s )
  (?: [A-ZÀ-Ý](?:\.|[\w'’-]*) \s ){0,2} (?!I\b) [A-ZÀ-Ý][\w'’-]+
