"""What frames a message and is known by its form: log prefixes, quotes, signatures, @mentions and calls to follow."""

import re

BREAK = "\n\n"
"""Stands where something was cut out, so that no phrase crosses the place."""

_LEVEL = r"(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|SEVERE|CRIT(?:ICAL)?|FATAL)\b"
_CLOCK = r"\d\d:\d\d:\d\d"
_HAS_CLOCK = re.compile(r":\d\d:\d\d")
_LOG_PREFIX = re.compile(
    rf"""^ (?: {_LEVEL}\ + | \[{_LEVEL}\]\ * )? \[?
    (?: (?:[A-Z][a-z]{{2}}\ +){{1,2}} \d\d? | \d{{1,4}} [-/.] \w{{2,3}} [-/.] \d{{1,4}} | [IWEF]?\d{{4,8}} )? [T\ :]?
    {_CLOCK} [\d.,]* (?: Z | \ ?[+-]\d\d:?\d\d | \ (?:UTC|GMT|[AP]M|\d{{4}}\b) )? \]?
    (?: [\ \t|:-]{{1,9}}
        (?: {_LEVEL} | \[ [^]\n]{{0,80}} \] | \d+ (?=\ )    # level, thread, process number
          | (?:[\w.-]{{1,60}}\ )? [\w./$-]{{1,80}} (?<!Error) (?<!Exception)
            (?: \[\d+\]:? | :\d+\]? | :(?=\ ) | \ +[-|:](?=\ ) )   # host, and process or logger
          | [a-z]\w* (?:[.-]\w+)+ (?=\ ) (?<!Error) (?<!Exception)
    ) ){{0,6}}""",
    re.VERBOSE | re.MULTILINE,
)
_MENTION = re.compile(r"(?:\bRT )?(?<![\w.+-])@\w{2,30}\b(?![(/]|\.\w| annotation| decorator):?")
# A tracker's mention, and the time and account with which its exports start a comment.
_ACCOUNT = re.compile(r"\[~[^\]\n]{1,130}\]|^\d[\w/.-]{5,11} \d\d?:\d\d[\d:.]*(?: [AP]M)?;[^;\n]{0,130};", re.M | re.I)
_INVITATION = re.compile(
    r"""(?: (?:Follow|Find) \ [^.!?\n]{1,60} \ on\ (?:X,|Facebook|Twitter|Instagram|TikTok|YouTube|LinkedIn)
           | (?:Subscribe|Sign\ up) \ [^.!?\n]{0,20} (?:our|the) \ [^.!?\n]{0,40} newsletter
         ) [^.!?\n]{0,80}""",
    re.VERBOSE,
)

_ATTRIBUTION = r"^.{0,200}\b(?:wrote|writes|a écrit ?|escribió|ha scritto|escreveu|schr(?:ieb|eef).{0,99}):[ \t]*$"
_QUOTED = re.compile(rf"{_ATTRIBUTION}\s*(?:^>.*\n?)+|(?:^>(?!>> ).*\n?)+", re.MULTILINE)
_EARLIER_MAIL = re.compile(
    r"^(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht) ?-{2,}|On [^\n]{0,200}\d[^\n]{0,200} wrote:$"
    r"|(?:From|Von|De): .*\n+(?:Sent|Date|Gesendet|Envoyé|Enviado) ?: )",
    re.MULTILINE | re.IGNORECASE,
)
_GREETING = re.compile(
    r"\A\s*(?:hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|sehr geehrte|guten tag|bonjour|hola)\b"
    r"(?: [\w.]+){0,4}(?:[,!:]\s*\n)",
    re.IGNORECASE,
)
_SIGNATURE = re.compile(
    r"^(?:-- ?|(?:(?:with )?(?:kind|best|warm|many) )?(?:regards|wishes|thanks)|thank you|best|cheers|sincerely"
    r"|yours \w+|(?:mit freundlichen|viele|beste) grü(?:ß|ss)en?|cordialement|saludos|sent from my [\w ]{1,30})"
    r"[,.!]?[ \t]*(?:\n+[^\n?]{1,70}(?<![a-z]{4}\.)$){0,7}\s*\Z",
    re.MULTILINE | re.IGNORECASE,
)


def without_frame(text: str) -> str:
    """A text that is nothing but frame stays as it is."""
    message = _ACCOUNT.sub(BREAK, text) if "[~" in text or ";" in text else text
    if ":" in message and _HAS_CLOCK.search(message):
        message = _LOG_PREFIX.sub("\n", message)
    if "\n" in message:
        message = _without_mail_frame(message)
    if "Follow " in message or "Find " in message or "newsletter" in message:
        message = _INVITATION.sub(BREAK, message)
    if "@" in message:
        message = _MENTION.sub(BREAK, message)
    return message if message is text or message.strip() else text


def _without_mail_frame(text: str) -> str:
    if ">" in text:
        text = _QUOTED.sub(_unless_cited, text)
    if ":" in text and (earlier := _EARLIER_MAIL.search(text)) and text[: earlier.start()].strip():
        text = text[: earlier.start()]
    message = _GREETING.sub("", text)
    signature = _SIGNATURE.search(message, 1)
    return message[: signature.start()] if signature else message


def _unless_cited(quote: re.Match[str]) -> str:
    """A quotation that the writer leads into with a colon, such as an error message, is part of what they say."""
    lead_in = quote.string[max(quote.start() - 9, 0) : quote.start()]
    is_cited = quote[0].startswith(">") and lead_in.rstrip().endswith(":")
    return quote[0] if is_cited else BREAK
