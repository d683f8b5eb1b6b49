"""The words by which sites mark tags, in many languages, as regular expressions.

A strong word is used for little else. A weak one also names sections and menus.
"""

# What stands before a list of tags. A program may have a lone `tag` or `keyword` in it.
STRONG_LABELS = (
    "tags|key ?words|(?-i:Tag|TAG|Keyword)|tag list|hashtags|"
    "index terms|labels|tagged(?: with| as| in| under)?"
    "|(?:article|post|story|page|related|user|product|video|photo|recipe) (?:tags|keywords)"
    "|(?:tags|keywords|schlagw[oö]rte?r?|stichw[oö]rte?r?|etiquetas|mots[- ]clés)"
    " (?:for|in|of|zum|zu|des|de|del|do|da|relacionad[oa]s|associés|liés)(?: [a-zé']+){0,2}"
    "|(?:artikel|beitrags?|verwandte)[- ]?(?:tags|schlagw[oö]rte?r?|stichw[oö]rte?r?)"
    "|popular user-defined tags for this product"
    "|schlagw(?:ort|orte|örter|oerter)|stichw(?:ort|orte|örter)|schlüssel(?:wörter|worte|begriffe)"
    "|verschlagwortet(?: mit)?|getaggt(?: mit)?|markiert mit"
    "|mots?[- ]cl(?:é|e|ef)s?(?: associés)?|[ée]tiquettes?|libellés|(?:tagué|marqué) avec|étiqueté"
    "|etiquetas?|etiquetad[oa](?: como| con| en)?|palabras? claves?|palavras?[- ]chaves?|marcadores"
    "|etiquetes|paraules clau|etichette|etichete|parole chiave|taggato|cuvinte[- ]cheie"
    "|trefwoorden|sleutelwoorden|getagd(?: met)?|taggar|tagger|etiketter|nyckelord|nøkkelord"
    "|nøgleord|emneord|stikkord|avainsanat|asiasanat|tunnisteet|sildid|märksõnad|žymos|žymės|birkas"
    "|[šs]t[íi]tky|štítek|tagy|klíčová slova|kľúčové slová|značky|tagi|słowa kluczowe|etykiety"
    "|c[íi]mk[ée]k?|kulcsszavak|oznake|tagovi|ključne (?:riječi|reči|besede)"
    "|et[iİ]ket(?:ler)?|anahtar kelimeler|kata kunci|từ khóa|từ khoá|thẻ|ετικέτες|λέξεις[- ]κλειδιά"
    "|т[еэ]ги|метки|ярлыки|ключевые слова|мітки|позначки|ключові слова|тагове|етикети|ознаке"
    "|タグ|キーワード|ラベル|标签|標籤|关键词|关键字|關鍵字|關鍵詞|태그|키워드|แท็ก|ป้ายกำกับ|टैग्स|टैग|ট্যাগ"
    "|وسوم|الوسوم|(?:ال)?كلمات (?:ال)?(?:مفتاحية|دلالية)|برچسب.?ها|کلیدواژه.?ها|תגיות|תגים"
)
WEAK_LABELS = (
    "(?:related |article |explore |more )?topics|subjects|themes|filed (?:under|in)"
    "|(?:read |see |explore )?more (?:on|about)(?: these topics)?|in this (?:article|story)"
    "|topics (?:in this (?:article|story)|mentioned|covered)|explore more on these topics"
    "|(?:verwandte |weitere )?themen(?:bereiche|seiten)?|mehr (?:zu|über)"
    "|thema|mehr zu (?:den|diesen) themen"
    "|themen (?:in diesem artikel|des artikels|folgen)"
    "|(?:thèmes|sujets|thématiques)(?: associée?s| liée?s)?|en savoir plus sur"
    "|temas(?: relacionados)?|archivado en|más (?:información )?sobre|en esta nota|tópicos|assuntos"
    "|(?:lee|leer|ver) más (?:de|sobre)|(?:saiba |leia |veja )?mais sobre|temes"
    "|argomenti|temi|onderwerpen|(?:lees )?meer over|ämnen|emner|aiheet"
    "|(?:související )?témata|témy|tematy|témák|teme|konular|topik|θέματα|темы|теми"
)
# Words of class names and path segments.
STRONG_WORDS = (
    "tags?|tagged|taglist|taglinks?|tagbox|tagcloud|(?:post|entry|article|news|blog|meta|hash)tags?"
    "|keywords|keyword[-_]+(?:list|link|item)|kwd[-_]group"
    "|schlagw[oe]+rte?r?|stichw[oe]+rte?r?|mots?[-_]?cles?|etiquettes?|etiquetas?"
    "|etichett[ae]|etichet[ae]|etiket(?:ler|ter|t)?|palabras?[-_]?claves?|palavras?[-_]?chaves?"
    "|trefwoord(?:en)?|stitky|stitek|tag[iy]|tagg(?:ar|er)?|cimkek?|oznak[ae]|avainsana|metk[ai]"
)
WEAK_WORDS = (
    "topics?|subjects?|labels|terms|them(?:a|en)|temas?|temat[ay]?|sujets?|argoment[io]|assuntos?"
    "|onderwerp(?:en)?|topik|chips"
)
