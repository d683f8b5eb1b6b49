"""What walls say and carry.

Phrases are matched against text that has no case, no accents and no punctuation.
"""

import re

from artnet.text import fold


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(fold("|".join(phrases)))


HEADERS = {
    "cf-mitigated": ("challenge",),  # Cloudflare
    "x-amzn-waf-action": ("challenge", "captcha"),  # AWS WAF, with status 202 or 405
    "x-vercel-mitigated": ("challenge",),
    "x-dd-b": ("1", "2", "3"),  # DataDome
    "sg-captcha": ("challenge",),  # SiteGround
}
"""Sent with a challenge alone, unlike the headers that a vendor adds to every response."""

CHALLENGE_MARKS = (
    "anubis_challenge",
    "/.within.website/x/cmd/anubis/",
    "_cf_chl_opt",  # Cloudflare
    "cf-browser-verification",
    "/orchestrate/chl_page/",
    "captcha-delivery.com",  # DataDome
    "px-captcha",  # HUMAN
    "_Incapsula_Resource?CWUDNSAI",  # Imperva
    "_Incapsula_Resource?SWUDNSAI",
    "window.gokuProps",  # AWS WAF
    "sec-if-cpt-container",  # Akamai
    "/_sec/cp_challenge/",
    "/.well-known/ddos-guard/js-challenge",
    "sucuri_cloudproxy_js",
    "/.well-known/sgcaptcha/",  # SiteGround
    "/errors/validateCaptcha",  # Amazon
    "/.well-known/.git.gammaspectra.live/git/go-away/",
)
"""In the scripts, frames and forms of challenges, and of no other page."""

GUARD_MARKS = ("captcha", "turnstile", "challenge", "_Incapsula_", "_fs-ch-", "altcha")
"""In challenges, but also in comment forms and in the pages that a guard lets through."""

CHALLENGE_TITLE = _any(
    "just a moment|one moment( please)?|please wait|one more step|attention required",
    "making sure you( a| )?re not a bot|checking your browser.*|client challenge|ddos guard",
    "(are you|verify(ing)?( that)? you are|prove you are)( not)?( a)? (human|robot|bot)",
    "(human|bot|browser|security) (verification|check(point)?)|vercel security checkpoint",
    "robot check|robot or human|captcha|pardon our interruption|request rejected",
    "access (to this page has been )?denied|you have been blocked",
    "okamžik|ověření prohlížeče|ujišťujeme se že nejste (ro)?bot",
    "nur einen moment|einen moment bitte|sicherheitsüberprüfung|zugriff verweigert",
    "un instant|un momento|um momento|even geduld|cierpliwości|один момент|вы не робот",
)
CHALLENGE_TEXT = _any(
    "(enable|turn on) (javascript|js|cookies)|(check|verify)ing your browser|unusual traffic",
    "you( a| )?re (not )?(a )?(human|robot|bot)|you were a bot|automated (access|requests)",
    "request is being verified|(ray|support|incident) id|permission to access .* on this server",
    "nejste (ro)?bot|jste člověk|kein (roboter|bot)|mensch sind|pas un robot|êtes (un )?humain",
    "no eres un robot|eres (un )?humano|non sei un robot|nie jesteś (ro)?botem|вы не робот",
)

_SORRY = "(?:(?:oops|whoops|sorry|error|chyba|fehler|erreur|errore|erro|błąd|ошибка|http|404) )*"
_PLAINLY_MISSING = (
    "(the |this |that )?(requested )?(page|file|document|article|product|item|content|record|url"
    "|resource|film|movie|book|title|user|post) (was |is )?"
    "(not found|(can ?not|can t|could not|couldn t) be found|does(n t| not) exist)",
    "404 (error|not found)|error 404|not found 404|no such page",
    "(we )?(can ?not|can t|could not|couldn t) find (that|this|the) page.*",
    "(požadovaná )?(stránka|film|kniha) (nebyla? |sa |nebola )?(nenalezena?|nalezena?|neexistuje"
    "|nenašla|nenájdená|nájdená)|chyba 404",
    "(die )?seite (wurde |konnte )?nicht gefunden( werden)?|fehler 404",
    "page (introuvable|non trouvée|inexistante)|erreur 404",
    "página (no encontrada|não encontrada)|pagina (non trovata|niet gevonden)",
    "nie znaleziono strony|strona nie (została znaleziona|istnieje)|az oldal nem található",
    "sidan (hittades inte|kunde inte hittas)|siden (blev|ble) ikke (fundet|funnet)",
    "sivua ei löy(dy|tynyt)|sayfa bulunamadı|страница не найдена|сторінку не знайдено|ошибка 404",
    "ページが見つかりません(でした)?|页面(未找到|不存在)|找不到(页面|网页)",
)
PLAINLY_MISSING_TITLE = _any(f"{_SORRY}(?:{'|'.join(_PLAINLY_MISSING)})(?: 404)?")
MISSING_TITLE = _any(
    PLAINLY_MISSING_TITLE.pattern,
    f"{_SORRY}(404|error|not found|nothing found|nenalezeno|nicht gefunden|introuvable"
    "|no encontrado|non trovato|niet gevonden|nie znaleziono|не найдено)",
)
MISSING_APOLOGY = _any(
    "you( a| )?(re|were) looking for|you( have)? requested|requested (page|url|resource|file)",
    "(požadovaná|hledaná|tato) stránka|stránk[au] kterou hledáte|(angeforderte|gesuchte) seite",
    "page (demandée|que vous (re)?cherchez)|página (solicitada|que buscas?)|pagina richiesta",
    "запрашиваемая страница",
)
"""Words that only an error page says."""
MISSING_TEXT = _any(
    "^(?!.* (when|if|means) ).*(page|url|link|address) .{0,60}"
    "(not (be )?found|t be found|(not|n t) exist|no longer|removed)",
    "(not|n t) find (the|that|this|what)|nothing was found|no such (page|film|item|record)",
    "stránk.{0,40}(neexistuje|nalezena)|seite .{0,40}(nicht gefunden|existiert nicht)",
    "page .{0,40}n existe (pas|plus)|página .{0,40}(no|não) existe|pagina .{0,40}non esiste",
    "pagina .{0,40}bestaat niet|strona .{0,40}nie istnieje|страниц.{0,40}не (существует|найдена)",
)
WAY_HOME = _any("home|back|search|nginx|apache|domů|zpět|zurück|startseite|accueil|inicio")

LOGIN_TITLE = _any(
    "(please |user |member |account )?(log|sign) ?(in|on)( required| (to|or) .{1,40})?",
    "(authentication|authori[sz]ation|subscription|password) required|members only",
    "access denied|restricted (area|access|content)",
    "přihlášení( uživatele)?|přihlásit se|přihlaste se|prihlásenie|anmeld(en|ung)|einloggen",
    "connexion|se connecter|identifiez vous|inici(ar|o de|a) sesión|iniciar sessão|entrar",
    "accedi|inloggen|aanmelden|zaloguj się|logowanie|bejelentkezés|logga in|logg? inn?d?",
    "kirjaudu sisään|giriş yap|вход|войти|авторизация|ログイン|登录",
)
LOGIN_TEXT = _any(
    "(log|sign)(ged|ed)? ?in(to your account)? (to|in order to) (continue|view|see|read|access)"
    "(?! (the )?comments| your)",
    "(log|sign) ?in required|authentication required",
    "only (available|visible) to (registered|logged in|members)|content is password protected",
    "pro (zobrazení|pokračování) .{0,40}přihl[aá]|pouze (pro )?přihlášen",
    "melden sie sich an um (fortzufahren|diese)|connect(ez vous|er) pour (continuer|accéder|voir)",
    "inicia sesión para (continuar|ver)|accedi per continuare|zaloguj się aby (kontynuować|zobacz)",
    "войдите чтобы продолжить",
)

DESCRIBED_THING = re.compile(
    r'(?:"@type"\s*:\s*"|schema\.org/)(?:Movie|Book|Product|Recipe|Event|TV\w+|Music\w+|VideoGame)\b'
    r"""|og:type["']\s+content=["'](?:video|book|music|product)"""
)
"""Embedded data that a site's template would not put on an error page."""
