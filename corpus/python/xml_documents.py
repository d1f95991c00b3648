#### XML namespace events
import io, xml.etree.ElementTree as ET

print([ns for _, ns in ET.iterparse(io.StringIO('<f xmlns="urn:a" xmlns:m="urn:m"><m:t/></f>'), events=["start-ns"])])

#### XML in windows-1252
import xml.etree.ElementTree as ET

print(ET.fromstring('<?xml version="1.0" encoding="windows-1252"?><p>5 €</p>'.encode("cp1252")).text)

#### XML error position
import xml.etree.ElementTree as ET

try:
    ET.fromstring("<a>\n<b>x & y</b>\n</a>")
except ET.ParseError as e:
    print(e)

#### minidom round trip with namespaces
from xml.dom import minidom

print(minidom.parseString('<s:r xmlns:s="urn:s" xmlns="urn:d"><s:i k="1"><![CDATA[a<b]]></s:i><!--c--></s:r>').toxml())

#### SAX events
import xml.sax


class H(xml.sax.ContentHandler):
    def startElement(self, name, attrs):
        print(name, dict(attrs), self._locator.getLineNumber())


xml.sax.parseString(b'<r xmlns:m="urn:m">\n<m:i m:k="1"/></r>', H())

#### minidom keeps the doctype
from xml.dom import minidom

print(minidom.parseString('<!DOCTYPE note SYSTEM "note.dtd"><note xml:lang="fr"/>').toxml())

#### every event, with its place
from xml.parsers import expat

DOCUMENT = """<?xml version="1.0" standalone="no"?>\r
<!DOCTYPE shop PUBLIC " -//Shop  1 " "shop.dtd" [
<!ELEMENT shop (item+, (note | m:tag)*)?>
<!ELEMENT note (#PCDATA | b)*>
<!ATTLIST item size (s|m) "m" tags NMTOKENS #IMPLIED unit CDATA #FIXED " kg ">
<!NOTATION png SYSTEM "viewer">
<!ENTITY logo SYSTEM "logo.png" NDATA png>
<!ENTITY brand "<b>T&#233; &amp; co</b>">
<!ENTITY terms SYSTEM "terms.xml">
]>
<shop xmlns="urn:shop" xmlns:m="urn:m"><?sort by name?>
<item tags=" a  b " m:id="1&#10;\t2"/><note>&brand;&terms;&other;<![CDATA[<]]]><!--é--></note>
</shop>
"""
for separator, default in (None, "DefaultHandler"), ("|", "DefaultHandlerExpand"):
    parser = expat.ParserCreate(namespace_separator=separator)
    parser.namespace_prefixes = True
    parser.ordered_attributes = parser.specified_attributes = separator is None
    parser.SetBase("here")

    def show(name):
        def handler(*args):
            place = parser.CurrentLineNumber, parser.CurrentColumnNumber, parser.CurrentByteIndex
            print(name, place, args[1:] if name.startswith("External") else args)
            return 1

        return handler

    for name in [name for name in dir(parser) if name.endswith("Handler") and "Default" not in name] + [default]:
        setattr(parser, name, show(name))
    parser.Parse(DOCUMENT.encode(), True)

#### errors at their place
from xml.parsers import expat

for document in [
    b"",
    b"text",
    b"<a>",
    b"<a",
    b"<a></b>",
    b"<a/><b/>",
    b"<a b=1/>",
    b"<a b='1' b='2'/>",
    b"<a b='<'/>",
    b"<a>&nbsp;</a>",
    b"<a>&#0;</a>",
    b"<a>]]></a>",
    b"<a>\xe9 </a>",
    b"<a>\xc3",
    b"<a>\x01</a>",
    b"<a><![CDATA[x",
    b"<a><!-- -- --></a>",
    b"<p:a/>",
    b"<a xmlns:p=''/>",
    b"<a xmlns:xml='u'/>",
    b"\n<?xml version='1.0'?><a/>",
    b"<?xml version='2'?><a/>",
    b"<?xml version='1.0' encoding='utf-16'?><a/>",
    b"<!doctype html><html/>",
    b"<a xmlns:p='u' xmlns:q='u' p:x='' q:x=''/>",
    b"<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>",
    b"<!DOCTYPE a [<!ENTITY e '<b>'>]><a>&e;</b></a>",
    b"<!DOCTYPE a [<!ELEMENT a (b,c|d)>]><a/>",
    b"<!DOCTYPE a [<!ENTITY e SYSTEM 'e'>]><a b='&e;'/>",
    "<é>\r\n😀 <×/></é>".encode("utf-16"),
]:
    parser = expat.ParserCreate(namespace_separator=" ")
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        print(error, error.code, parser.ErrorByteIndex)

#### XML as people save it, in pieces
import xml.etree.ElementTree as ET

TEXT = '<?xml version="1.0" encoding="{}"?>\n<é a="x\ny">é &lt;\n<![CDATA[\n]]]><b/></é>\n'
results = set()
for declared, codec in [
    ("UTF-8", "utf-8"),
    ("UTF-8", "utf-8-sig"),
    ("UTF-16", "utf-16"),
    ("UTF-16", "utf-16-be"),
    ("ISO-8859-1", "latin-1"),
    ("windows-1252", "cp1252"),
    ("macintosh", "mac-roman"),
]:
    for line_end in "\n", "\r\n", "\r":
        data = TEXT.format(declared).replace("\n", line_end).encode(codec)
        for size in 1, 2, 7, 1000:
            results.add(ET.tostring(ET.fromstringlist(data[at : at + size] for at in range(0, len(data), size))))
print(results)
for name in "shift_jis", "no-such", "cp037":
    try:
        ET.fromstring(TEXT.format(name).encode())
    except Exception as error:
        print(type(error).__name__, error)

#### entities are bounded, and none is read from a file
import xml.etree.ElementTree as ET
from xml.dom import minidom

open("secret.txt", "w").write("secret")
levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
external = '<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>'
for root in "<a>&e9;</a>", '<a b="&e9;"/>':
    try:
        ET.fromstring(f'<!DOCTYPE a [<!ENTITY e0 "{"ha" * 50}">{levels}]>{root}')
    except ET.ParseError as error:
        print(error)
try:
    ET.fromstring(external)
except ET.ParseError as error:
    print(error)
print(minidom.parseString(external).documentElement.toxml())

#### a handler reads external entities
from xml.parsers import expat

FILES = {
    "main.dtd": '<!ENTITY % kind "CDATA"><!ENTITY % word SYSTEM "word"><![IGNORE[ <![ ]]> ]]>'
    '<![INCLUDE[<!ATTLIST p:b c %kind; "default">]]><!ENTITY hello "say %word;"><!ENTITY part SYSTEM "part">',
    "word": "hi",
    "part": '<?xml encoding="utf-8"?><p:b>&hello;</p:b>',
}
parsers = [expat.ParserCreate(namespace_separator=" ")]


def include(context, base, system_id, public_id):
    parsers.append(parsers[-1].ExternalEntityParserCreate(context))
    parsers[-1].Parse(FILES[system_id], True)
    parsers.pop()
    return 1


parser = parsers[0]
parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
parser.ExternalEntityRefHandler, parser.StartElementHandler, parser.CharacterDataHandler = include, print, print
parser.Parse('<!DOCTYPE a SYSTEM "main.dtd"><a xmlns:p="urn:p">&part;</a>', True)

#### ElementTree's targets, entities and events
import xml.etree.ElementTree as ET


class Target:
    def __getattr__(self, name):
        return lambda *args: print(name, args)


parser = ET.XMLParser(target=Target())
parser.entity["nbsp"] = "\xa0"
parser.feed('<!DOCTYPE a PUBLIC "p" "s"><a xmlns="u" b="1">x&nbsp;\ny<!--c--><?p d?></a>')
parser.close()
pull = ET.XMLPullParser(["start", "end", "start-ns", "end-ns", "comment"])
for piece in "<a xmlns:m='u'", "><!--c--><m:b", "/>", "</a>":
    pull.feed(piece)
    pull.flush()
    print([(event, getattr(item, "text", item)) for event, item in pull.read_events()])
deep = ET.fromstring("<a>" * 100_000 + "</a>" * 100_000)
print(sum(1 for _ in deep.iter()))

#### the libraries that stand on expat
import plistlib, xmlrpc.client
from xml.dom import pulldom

value = {"a": [1, 2.5, True, "<é>\n"], "b": {}}
print(plistlib.loads(plistlib.dumps(value)), xmlrpc.client.loads(xmlrpc.client.dumps((value,), "f")))
print([(event, node.nodeName) for event, node in pulldom.parseString('<m:a xmlns:m="u">t<b/></m:a>')])

#### white space, positions and namespaces in the libraries
import plistlib, sys, xml.etree.ElementTree as ET
from xml.sax.saxutils import XMLGenerator

root = ET.fromstring("<a>\xa0<b/> </a>")
ET.indent(root)
print(ET.tostring(root), ascii(ET.canonicalize("<a> \xa0x </a>", strip_text=True)))
print(ET.fromstring("<a>" + "<b/>" * 30_000 + "<b>last</b></a>").findtext("b[last()]"))
print(plistlib.loads(plistlib.dumps({"b": 1, 2: 2, "a": 3}, skipkeys=True)))
generator = XMLGenerator(sys.stdout)
generator.startPrefixMapping("p", 'urn:?a="1"&b')
generator.startElementNS(('urn:?a="1"&b', "a"), "p:a", {})

#### paths
import xml.etree.ElementTree as ET

root = ET.fromstring(
    """<r xmlns:n="urn:n"><a k="1" i="0"><b i="1">x</b><a i="2" n:k="2"><b i="3"/></a></a><n:a i="4"><n:b i="5">y</n:b></n:a>
    <c.d-e i="6" k="it's"/></r>"""
)
root[0].append(ET.Comment("note"))
paths = """a; a/b; ./a/*; .//b; .//a//b; .//*; a//*; *[@k]; .//*[@k='1']/b; *[@k="it's"]; n:a/n:b; .//*[@n:k]; {urn:n}a/*; c.d-e; .
.[@k]; {*}a; {}a; a/; a/..; a[b]; a[1]; z:a; /a; a//; a/./b; .//{urn:n}b; a[@k!='1']; é""".replace("\n", "; ").split(
    "; "
)


class Special(ET.Element):
    pass


for extra in None, Special("a", i="7"), ET.Element(ET.QName("a"), i="8"):
    if extra is not None:
        root[3:] = [extra]
    for namespaces in None, {"n": "urn:n"}, {"": "urn:n"}:
        results = []
        for path in paths:
            try:
                found = root.findall(path, namespaces)
                assert root.find(path, namespaces) is (found or [None])[0]
                results.append("".join(it.get("i", "?") for it in found) + "/" + root.findtext(path, "-", namespaces))
            except (SyntaxError, TypeError) as error:
                results.append(type(error).__name__)
        print(*results)

#### writing trees
import xml.etree.ElementTree as ET

root = ET.Element("{urn:b}r", {"{urn:a&}k": 'a"<\n\t\r&', "{http://www.w3.org/XML/1998/namespace}lang": "en"})
ET.SubElement(root, "{urn:b}empty").tail = "]]>&é€"
ET.SubElement(root, "{http://www.w3.org/1999/xhtml}p").text = 'say "1 < 2"\n'
root.extend([ET.Comment("a < b"), ET.PI("target", "data")])
root.tail = "\n"
for options in (
    {},
    {"encoding": "unicode"},
    {"encoding": "latin-1", "short_empty_elements": False},
    {"default_namespace": "urn:b"},
):
    print(ascii(ET.tostring(root, **options)))
for odd in (
    ET.Element("a", k=ET.QName("urn:q", "v")),
    ET.Element(None),
    ET.Comment(),
    ET.Element("a", k=1),
    ET.Element("{a"),
):
    root[:] = [odd]
    try:
        print(ET.tostring(root)[-40:])
    except (TypeError, ValueError) as error:
        print(type(error).__name__)
print(ET.tostringlist(ET.XML("<a><b/></a>"), "unicode"))
wide = ET.Element("r")
wide.extend(ET.Element("item", n=str(n)) for n in range(9000))
print(len(ET.tostring(wide)), ET.fromstring(ET.tostring(wide))[-1].attrib)
ET._escape_cdata = "<![CDATA[{}]]>".format
print(ET.tostring(ET.XML("<a>1</a>")))
