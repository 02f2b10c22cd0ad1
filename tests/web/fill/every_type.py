from tests.factories import field, options

MARKUP = '<img src=x onerror="console.error(1)">'
PLACES = [
    {"value": "east", "label": "东区", "children": [{"value": "e1", "label": "一号楼"}]},
    {"value": "west", "label": "西区"},
]
FIELDS = [
    field("note", "note", help=f"请先阅读 {MARKUP}"),
    field("text", label=f"姓名 {MARKUP}", required=True),
    field("textarea", "textarea"),
    field("number", "number", required=True, unit="cm", min=0, max=250),
    field("date", "date"),
    field("datetime", "datetime"),
    field("time", "time"),
    field("select", "select", options=options("a", "b")),
    field("radio", "radio", options=options("a", "b")),
    field("multiselect", "multiselect", options=options("a", "b", "c"), maxItems=2),
    field("switch", "switch", required=True),
    field("upload", "upload", accept=[".txt"]),
    field("image", "image", maxItems=1),
    field("rating", "rating"),
    field("phone", "phone"),
    field("email", "email"),
    field("idcard", "idcard"),
    field("cascade", "cascade", options=PLACES),
    field("matrix", "matrix", required=True, rows=options("r", "s"), options=options("a", "b", "c")),
    field("ranking", "ranking", options=options("a", "b", "c"), maxItems=2),
    field("signature", "signature"),
    field("table", "table", columns=[field("item", required=True), field("count", "number", decimals=0)]),
    field("person", "person"),
    field("computed", "computed", formula="{text} & {select}"),
]
