# How `silab personas init` reads a survey's columns. Each entry is a regular expression, and letter case is ignored.
# A column's name is first split into words, so LocationLatitude and location_latitude are both "location latitude".

# The first three only add to what the cells show: a column of rare texts, or of codes, is left out under any name.

# Left out of personas, by the column's name, unless it holds only usual answers. The last lines are model-translated.
private_name: >-
  (?<!party\s)\b(?:id|ids|uuid|guid|identifier)\b | ^(?:case|resp|respondent|response|user|worker|participant)id$
  | ^(?:row|index|serial|case|respondent|participant|subject)(?:\s(?:no|number|num|code))?$ | prolific | mturk
  | \b(?:first|last|full|sur|user)?name\b | \be?\s?mail$ | \be\s?mail\b | \b(?:tele)?phone\b | \bmobile$ | \bssn\b
  | \bip\b | \b(?:ip|email)?addr(?:ess)?\b | \bstreet\b | \bzip | \bpost(?:al)?\s?code | \b(?:city|town|county|tract)\b
  | \blocation\b | \blat(?:itude)?\b | \b(?:lon|lng|longitude)\b | ^long$ | \bgps\b | \bgeo | \bdob\b | birth\s?(?:date|day)
  | date\sof\sbirth | \brecipient\b | external\s(?:data\s)?reference
  | \b(?:(?:vor|nach|familien)name | (?:wohn|geburts)ort | plz | postleitzahl | adresse | straße | prénom | ville | apellidos?
  | ciudad | sobrenome | cidade | cognome | città | (?:voor|achter)naam | woonplaats | gemeinde | commune | municipio | município)\b | ^(?:nom|nombre|nome|naam|姓名|城市)$

# Left out of personas, by the column's label or question.
private_label: >-
  \b(?:your|first|last|full|respondent's)\sname\b | e-?mail\saddress | your\se-?mail\W*$ | ^e-?mail$ | ^address$ | ^name$
  | \b(?:your|home|street|mailing|postal|ip)\saddress | \bzip\b | post(?:al)?\s?code | phone\snumber | date\sof\sbirth
  | latitude | longitude | \b(?:case|respondent|response|participant|worker|student|user|your)\sid\b | prolific | mturk
  | \b(?:what|which)\s(?:city|town|county|street)\b | (?:city|town|county)\sof\sresidence | social\ssecurity\snumber

# Left out of personas, by what a cell holds: an email, web or IP address, a phone number, a date, a street, a point.
private_cell: >-
  \w@[\w-]+\.\w | https?:// | ^\d{1,3}(?:\.\d{1,3}){3}$ | ^(?:[0-9a-f]{0,4}:){4,} | ^\+?\(?\d{1,4}\)?[\s-]\d{3,4}[\s-]\d{3,4}
  | ^\d{4}[-/.年]\d\d?[-/.月]\d\d? | ^\d{1,2}[-/.]\d{1,2}[-/.]\d{4} | ^(?:\d\d?\.?[\s-][^\W\d]+\.?|[^\W\d]+\.?\s\d\d?,)[\s-](?:19|20)\d\d\b
  | ^\d+\s\w+(?:\s\w+)?\s(?:street|st|road|rd|avenue|ave|lane|drive)\b
  | ^-?\d+\.\d{3,},\s?-?\d+\.\d{3,}$

# What survey software records about the interview.
paradata: >-
  ^(?:(?:start|end|recorded)\sdate | status | progress | finished | duration\sin\sseconds | distribution\schannel
  | response\sset | user\slanguage | timestamp | q\srecaptcha\sscore)$ | (?:first|last)\sclick$ | page\ssubmit$ | click\scount$
  | \bdisplay\sorder\b | ^browser\smeta\sinfo
  | ^(?:time\staken | total\s(?:approvals|rejections) | approval\srate | completion\scode | custom\sstudy\stncs.*)$

weight: >-
  ^(?!(?:body|birth)\s)(?:\w+\s)?(?:p?weights?|wt|wgt|wght|gewicht(?:ung)?|poids|pondération|peso|ponderador|ponderación|权重)$

# A value label that means no answer.
no_answer: ^\W*(?:-?\d+\W+)?(?:refused|inapplicable|not\sapplicable|missing|not\sasked|no\sanswer|skipped)\b

# Whole answers that questionnaires offer everywhere, which are kept however few people gave them: a range such as
# 18-24 or 65+, a gender, a census race, a kind of place, a step of a scale, "other". Model-translated.
usual_answer: >-
  [<>]?\d{1,3}\s?(?:[-–]\s?\d{1,2}|\+)
  | (?:fe)?male | (?:wo)?man | non[\s-]?binary(?:\s?/\s?third\sgender)? | transgender | [fmdwx] | frau | mann | weiblich
  | männlich | divers | nicht[\s-]?binär | femme | homme | non[\s-]binaire | mujer | hombre | n[oã]o?\sbin[aá]ri[oa] | 男 | 女
  | white | black(?:\sor\safrican\samerican)? | asian | hispanic(?:\sor\slatino)? | mixed | native\samerican
  | american\sindian\sor\salaskan?\snative | native\shawaiian\sor\s(?:other\s)?pacific\sislander
  | urban | suburban | rural | (?:groß|klein|vor)?stadt | dorf | land | hof
  | (?:strongly\s|somewhat\s|slightly\s)?(?:dis)?agree | neither\sagree\snor\sdisagree | yes | no | ja | nein | oui | non | sí
  | other(?:\s\(please\sspecify\))? | prefer\snot\sto\s(?:say|answer) | don'?t\sknow | sonstiges? | andere | keine\sangabe
  | weiß\snicht | autre | otr[oa] | outr[oa] | altro | anders | 其他

# A column whose name or label has one of these is not about the respondent today, so it is never a demographic.
someone_else: >-
  \b(?:(?:grand|step)?(?:father|mother|parent|child|children|son|daughter)|dad|mum|mom|guardian|spouse|partner|husband
  |wife|wives|kid|baby|sibling|brother|sister|friend|neighbou?r|colleague|boss|manager|supervisor|employer|teacher|doctor
  |candidate|interviewer|head|earner|youngest|oldest|eldest|his|her|their|target|character|pet|dog|cat
  |born|(?<!at\s)birth|raised|childhood|ideal|expect|expected|hope|plan|former|previous)s?\b

# A column of people's names is left out, however many gave each. Its whole name or label may ask for a person.
# Model-translated.
asks_who: >-
  ^(?:(?:who\s(?:is|was)|select|choose|please\sselect)\s)?(?:(?:your|my|the|ihre?)\s)?
  (?:(?:current|direct|immediate|line|team|main|direkter?)\s)?
  (?:boss|manager|supervisor|lead|leader|teacher|instructor|tutor|advis[eo]r|mentor|coach|doctor|physician|therapist|gp
  |caseworker|interviewer|enumerator|experimenter|reports\sto|referred\sby|vorgesetzter?|chef(?:in)?|führungskraft
  |lehrer(?:in)?|lehrkraft|betreuer(?:in)?|responsable|supérieur|enseignant|jef[ea]|profesora?|chefe|gestor
  |leidinggevende|上司|主管|领导|老师)$
  | ^(?:to\s)?whom?\sdo\syou\sreport | \bname\sof\syour\b | \byour\s\w+\sname\b

# Under any other heading, most of its answers must have one of these shapes, in which letter case counts.
titled_name: >-
  (?:(?:Mrs?|Ms|Mx|Miss|Dr|Prof|Herr|Frau|Mme|Sra?|[A-ZÀ-Ý](?=\.))\.?\s?){1,3}(?<=[.\s])[A-ZÀ-ÞĀ-ſА-Я][^\W\d][\w'’\s-]*
full_name: >-
  (?:[A-ZÀ-ÞĀ-ſА-Я](?:[a-zß-ſа-я'’][\w'’-]*|\.),?\s(?:(?:van|von|de[lnr]?|d[aio]s?|la|al|bin)\s){0,2}){1,2}
  [A-ZÀ-ÞĀ-ſА-Я](?:[a-zß-ſа-я'’][\w'’-]*|\.)

# An answer with one of these words is no name, though it may have capitals, as Very Likely has. Model-translated.
everyday_word: >-
  \b(?:very|somewhat|slightly|strongly|extremely|moderately|fairly|quite|mostly|almost|definitely|probably|not|no|none
  |some|all|more|less|most|least|much|too|about|once|every|never|rarely|sometimes|often|always|neither|neutral|other|same
  |agree|disagree|likely|unlikely|(?:dis)?satisfied|important|support|oppose|favou?r|true|false|poor|fair|good|bad|great
  |excellent|average|high|low|middle|upper|lower|big|small|large|strong|weak|lean|liberal|conservative|democrat|republican
  |independent|party|school|college|university|degree|graduate|student|time|class|(?:un)?employed|married|single|home|care
  |new|north(?:ern)?|south(?:ern)?|east(?:ern)?|west(?:ern)?|central|united|city|town|area|island|american|european|african
  |asian|catholic|christian|news|media|services?|resources|sales|department|group|control|treatment|condition|card|and|or|the
  |of|sehr|eher|nicht|kein\w*|gut|schlecht|très|pas|plutôt|muy|poco|nada|muito)\b

# These become the demographics module, and traits under these names. Each must match a whole name or label.
demographics:
  age: >-
    (?:(?:respondents?\s|what\sis\syour\s(?:current\s)?)?age | how\sold\sare\syou)
    (?:\s(?:now|today|currently|in|years|please|enter|a|number|group|range))*
  gender: (?:what\sis\syour\s)?(?:gender|sex)
  race: (?:what\sis\syour\s)?(?:race|ethnicity|race\sethnicity|ethnicity\ssimplified)
  education: >-
    educ(?:ation)? | (?:(?:what|whats|which|is|was|the|your|please|select|indicate|respondents?|rs)\s)*
    highest\s(?:level\sof\s)?(?:education|degree)
    (?:\s(?:or|of|level|degree|school|education|that|the|highest|you|youve|have|ever|completed|received|attained|achieved
    |obtained|earned|finished|reached|selected|choice))*
  income: (?:household\s|family\s)?income
  marital_status: (?:what\sis\syour\s)?marital(?:\sstatus)?
  religion: (?:what\sis\syour\s)?religion
  party: party(?:\sid|\sidentification)?
  region: (?:census\s)?region
  state: state
  country: country(?:\sof\sresidence)?
  employment: employment(?:\sstatus)?

# The same in other languages. These keep the file's own word as their name. Model-translated.
own_demographics: >-
  alter(?:sgruppe|\sin\sjahren)? | geschlecht | (?:schul)?bildung | (?:höchster\s)?(?:schul|bildungs)abschluss
  | (?:haushalts)?(?:netto)?einkommen | familienstand | konfession | bundesland | wohnort | beruf | erwerbsstatus
  | (?:tranche\sd)?âge | sexe | genre | diplôme | niveau\sdétudes | revenus? | région | département | profession
  | (?:grupo\sde\s)?edad | sexo | g[éê]nero | (?:nivel\sde\s)?estudios | educación | ingresos | estado\scivil | religión
  | región | provincia | comunidad\sautónoma | ocupación | idade | faixa\setária | escolaridade | renda | religião
  | região | età | sesso | titolo\sdi\sstudio | regione | leeftijd | geslacht | opleiding | provincie
  | 年龄 | 性别 | 学历 | 教育程度 | 收入 | 婚姻状况 | 民族 | 省份 | 地区 | 职业
