"""Sourceprint's mark, alone and with its name, as SVG."""

_MARK = (
    '<g fill="none" stroke="#1f63c6" stroke-width="2.6" stroke-linecap="round">'
    '<path d="M3 16a13 13 0 1 1 13 13M9.5 16a6.5 6.5 0 1 1 6.5 6.5"/>'
    '<circle cx="16" cy="16" r="1"/></g>'
)
_SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} 32" width="{0}" height="32">{1}</svg>'
)
_NAME = (
    '<text x="38" y="23" font-family="system-ui,sans-serif" font-size="20" font-weight="700" '
    'fill="#1b2430" textLength="118" lengthAdjust="spacingAndGlyphs">Sourceprint</text>'
)

ICON = _SVG.format(32, _MARK)
LOGO = _SVG.format(170, _MARK + _NAME)
