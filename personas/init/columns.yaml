# How `silab personas init` reads a survey's columns. Each entry is a regular expression, and letter case is ignored.
# A column's name is first split into words, so LocationLatitude and location_latitude are both "location latitude".

# Left out of personas, by the column's name.
private_name: >-
  (?<!party\s)\b(?:id|ids|uuid|guid|identifier)\b | ^(?:case|resp|respondent|response|user|worker|participant)id$
  | ^(?:row|index|serial|case|respondent|participant|subject)(?:\s(?:no|number|num|code))?$ | prolific | mturk
  | \b(?:first|last|full|sur|user)?name\b | \be?\s?mail$ | \be\s?mail\b | \b(?:tele)?phone\b | \bmobile$ | \bssn\b
  | \bip\b | \b(?:ip|email)?addr(?:ess)?\b | \bstreet\b | \bzip | \bpost(?:al)?\s?code | \b(?:city|town|county|tract)\b
  | \blocation\b | \blat(?:itude)?\b | \b(?:lon|lng|longitude)\b | ^long$ | \bgps\b | \bgeo | \bdob\b | birth\s?(?:date|day)
  | date\sof\sbirth | \brecipient\b | external\s(?:data\s)?reference

# Left out of personas, by the column's label or question.
private_label: >-
  \b(?:your|first|last|full|respondent's)\sname\b | e-?mail\saddress | your\se-?mail\W*$ | ^e-?mail$ | ^address$ | ^name$
  | \b(?:your|home|street|mailing|postal|ip)\saddress | \bzip\b | post(?:al)?\s?code | phone\snumber | date\sof\sbirth
  | latitude | longitude | \b(?:case|respondent|response|participant|worker|student|user|your)\sid\b | prolific | mturk
  | \b(?:what|which)\s(?:city|town|county|street)\b | (?:city|town|county)\sof\sresidence | social\ssecurity\snumber

# Left out of personas, by what a cell holds: an email, web or IP address, a phone number, a date, a street, a point.
private_cell: >-
  \w@[\w-]+\.\w | https?:// | ^\d{1,3}(?:\.\d{1,3}){3}$ | ^(?:[0-9a-f]{0,4}:){4,} | ^\+?\(?\d{1,4}\)?[\s-]\d{3,4}[\s-]\d{3,4}
  | ^\d{4}-\d\d-\d\d | ^\d{1,2}[/.]\d{1,2}[/.]\d{4} | ^\d+\s\w+(?:\s\w+)?\s(?:street|st|road|rd|avenue|ave|lane|drive)\b
  | ^-?\d+\.\d{3,},\s?-?\d+\.\d{3,}$

# What survey software records about the interview.
paradata: >-
  ^(?:(?:start|end|recorded)\sdate | status | progress | finished | duration\sin\sseconds | distribution\schannel
  | user\slanguage | timestamp | q\srecaptcha\sscore)$ | (?:first|last)\sclick$ | page\ssubmit$ | click\scount$

weight: ^(?:\w+\s)?(?:p?weights?|wt|wgt|wght)$

# A value label that means no answer.
no_answer: ^\W*(?:-?\d+\W+)?(?:refused|inapplicable|not\sapplicable|missing|not\sasked|no\sanswer|skipped)\b

# These become the demographics module, and traits under these names.
demographics:
  age: ^(?:respondent\s)?age$ | ^how\sold\sare\syou | ^what\sis\syour\sage
  gender: ^(?:what\sis\syour\s)?(?:gender|sex)$
  race: ^(?:what\sis\syour\s)?(?:race|ethnicity|race\sethnicity)$
  education: ^educ(?:ation)?$ | highest\s(?:level\sof\s)?(?:education|degree)
  income: ^(?:household\s|family\s)?income$
  marital_status: ^(?:what\sis\syour\s)?marital(?:\sstatus)?$
  religion: ^(?:what\sis\syour\s)?religion$
  party: ^party(?:\sid|\sidentification)?$
  region: ^(?:census\s)?region$
  state: ^state$
  country: ^country$
