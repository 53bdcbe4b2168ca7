# Regular expressions, matched anywhere in a text without regard to case. The key `outcomes` overrules each of these lists.

# A consent form, by the name of its block or question. It counts only where no treatment has come before it.
consent_names:
  - '^\W*(informed[ _]?)?consent(\W|_|\d|$)*(form|statement|notice|text|page|info\w*|question|and\W.*|time\w*)?[\W\d]*$'
  - '^\W*(einwilligung|einverständnis|consentimi?ento|consentement|知情同意)\w*( informad[oa]| éclairé)?\W*$'
  - 'information sheet'

# The same, by its words. A study may be about consent, so they must also have some of `own_study`.
consent:
  - '\binformed consent\b'
  - '\bconsent (form|to (participat|tak(e|ing) part))'
  - '\b(agree|wish) to (participate|take part)( in (this|the) (\w+ )?(study|survey|research|experiment)|\W*$)'
  - '\bparticipation (in this \w+( \w+)? )?is (\w+ )?voluntary'
  - '\b(institutional review board|IRB|research ethics|ethics committee)\b'
  - '\bteilnahme (an \w+ \w+ )?ist freiwillig'
  - '\bparticipación (en \w+ \w+ )?es voluntaria'
  - '\bparticipation (à \w+ \w+ )?est volontaire'
  - '\bparticipação (n\w+ \w+ )?é voluntária'
  - '知情同意'

own_study:
  - '\b(this|the present|our) (\w+ ){0,2}(study|survey|research|experiment|project)\b'
  - '\b(your|my) participation\b'
  - '\b(do you|I) (\w+ )?(agree|consent|wish) to (participat|tak)'
  - '\b(teilnahme|participación|participação|(votre|ma) participation)\b'
  - '本(研究|调查|问卷)'

# The same, by an option, where the answer can end the survey.
consent_options: ['^\W*(yes\W+|no\W+)?I (do not |don.t )?(agree|consent)\b']

# A box that takes a way to reach or to pay a person.
contact:
  - '\b(prolific|mturk|worker|sona|participant|student)[ _-]?(p?id|number)\b'
  - '\b(your|ihre|su|votre|seu) (\w+ )?(e-?mail|(tele)?phone number|mobile number|zip|post(al)? ?code|address|telefonnummer|correo)\b'
  - '\b(e-?mail[ -]ad+res+e?|phone number|zip ?code)\b'
  - '\byour (full |first |last )?name\b'

# A fact about a person, which no treatment changes: by the name of its block, or by its words.
background_names: ['^\W*(socio-?)?demo(s|gra\w*)\b']
background:
  - '\bwhat( is|.s) your (\w+ )?(age|gender|sex|race|ethnicity|nationality|(household )?income|marital status|native language)\b'
  - '\b(indicate|enter|select|state|describes?) your (\w+ )?(age|gender|sex|race|ethnicity|nationality|marital status)\b'
  - '\bhow old are you\b'
  - '\b(year were you born|your year of birth)\b'
  - '\bhighest (level|degree) of (\w+ )?(education|school)'
  - '^\W*(your )?(age|gender|sex|alter|geschlecht|edad|género|âge|sexe|idade|年龄|性别)\W*$'
  - '\b(wie alt sind sie|cuántos años tiene|quel âge avez-vous|qual é a sua idade)\b'

# A check on a treatment, by the name of its block or question. The treatment's outcome is still to come.
check_names: ['manip', 'attention', 'comprehension', '(^|[\W_])(mc|imc|attn|att_?check)($|[\W_])']

# A question that only tests whether a person reads, by its words. It is no outcome.
instructed:
  - '\b(show|prove|demonstrate|confirm|ensure|make sure|check|indicate) (us )?(that )?you(.re| are| have)? (been )?(still )?(read|pay|attentive)'
  - '\b(this is an|attention) (attention )?check\b'
  - '\bif you(.re| are) (still )?(reading this|paying attention)'
  - '\bplease (select|choose|click|mark|answer) \W\w[\w ]{0,30}\W( (for|to|on) this (question|item|row)| here)?\W*$'

# A screen that a survey opens with, by the name of its block or question, or by its words. Toplines show it last.
screen_names: ['^\W*(consent\W+(and\W+)?)?(pre\W?)?screen(ers?|ing)\b', 'captcha', '\bbot[\W_]?check']
screen:
  - '\b(who is|whether you are|you(.re| are)) paying attention\W*(\.|,|please)'
  - '\bif you(.ve| have)? read this\b'
  - '\b(not a (ro)?bot|will not use AI)\b'

# A question that wants an amount, by its words, unless it wants reasons.
reasons: ['\b(why|explain|describe|reasons?)\b']
amount: ['\bhow (many|much|tall|high|long|far|old)\b', '\b(what|which) (percent|share|proportion|number)', '\b(enter|type|write|give) (a|the|your) (\w+ )?(number|amount|estimate|guess)', '\bwhat\b.{0,30}\b(most|least|maximum|minimum|highest|lowest|price|amount)\b.{0,40}\b(pay|accept|bid|spend|donate)\b']

# A question that comes before the treatment proper, by its name. Other outcomes are shown first.
pretest_names: ['(^|[\W_])(pre(test)?|before|baseline)($|[\W_\d])']

# The second asking of a question, by its name or its words.
asked_again: ['(^|[\W_])(post(test)?|after|again)($|[\W_\d])']

# A randomizer that only evens out an order, by its name or its arms'.
counterbalance: ['counter[\W_]?bal']

# A level that others are compared with, by its whole name; or else by a word in it; or else, in a .qsf, by what it lacks.
plain_control: ['^\W*(no treatment|none|nothing|(pure[ _])?(control|ctrl|baseline|placebo)([ _](group|condition|arm))?)\W*$']
absent: ['^(0|no|false|off|absent|neutral)$', '^(no|without)[\W_]']
control: ['^\W*(no treatment|none|nothing)\W*$', '(^|[\W_])(control|ctrl|baseline|placebo|kontroll\w*|contrôle|controle)($|[\W_\d])']

# A name of a level or a block that says nothing of what it shows.
code: ['^\d+ to \d+$', '^\W*((cond(ition)?|group|arm|version|treat(ment)?|message|msg|vignette)[\W_]*(\d+|[a-z])|(?!on|no|hi|lo)[a-z]{1,2}[\W_]*\d*)\W*$']

# The end of a scale that a reader takes to be its lowest. Results name the top of any scale that does not start so.
low_end:
  - '\b(not|no|none|never|nothing|dis\w+|un(?!der)\w+|oppose\w*|against|poor|bad|terrible|negative|false|low(er)?|less|worse)\b'
  - '\b(nicht|nie|kein\w*|nada|nunca|desacuerdo|pas|jamais|discordo)\b'
