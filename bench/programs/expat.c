/* Wraps the lines of standard input in XML, with namespaces and entities, and
 * parses that. */
#include "expat.h"
#include <stdio.h>
#include <string.h>

static char document[1 << 22];
static unsigned sum;

static void on_start(void *unused, const char *name, const char **attributes) {
  for (sum = sum * 31 + *name; *attributes; attributes += 2)
    sum += attributes[1][0];
}

static void on_text(void *unused, const char *text, int size) {
  sum = sum * 31 + size + *text;
}

int main(void) {
  char line[200], *end = document;
  end = stpcpy(
      end, "<?xml version='1.0'?><!DOCTYPE listing [<!ENTITY db 'the S&#81;L'>"
           "<!ATTLIST line state CDATA 'new'>]><listing xmlns='urn:a' "
           "xmlns:s='urn:b'>");
  while (fgets(line, sizeof line, stdin)) {
    end = stpcpy(end,
                 *line == '*'
                     ? "<s:note about='&db; text' s:lang='en'><!-- comment -->"
                     : "<line kind=\"code\" place='d\xc3\xa9j\xc3\xa0 vu'>");
    for (char *at = line; (at = strpbrk(at, "<>&")); at++)
      *at = '_';
    end = stpcpy(stpcpy(end, line),
                 *line == '*' ? "</s:note>\n" : "&amp;<br/></line>\n");
  }
  end = stpcpy(end, "</listing>");
  for (int namespaces = 0; namespaces < 2; namespaces++) {
    XML_Parser parser =
        namespaces ? XML_ParserCreateNS(NULL, '|') : XML_ParserCreate(NULL);
    XML_SetHashSalt(parser, 1);
    XML_SetStartElementHandler(parser, on_start);
    XML_SetCharacterDataHandler(parser, on_text);
    for (char *at = document; at < end; at += 8192)
      if (!XML_Parse(parser, at, end - at < 8192 ? end - at : 8192,
                     end - at <= 8192))
        return 1;
    printf("%lu %08x\n", XML_GetCurrentLineNumber(parser), sum);
  }
  return 0;
}
