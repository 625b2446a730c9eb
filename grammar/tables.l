/* The words of a table. An indented line continues the statement before it. */
%top {
#include "grammar/tables.tab.h"
#include "machine/table_reader.h"

#define YYSTYPE TABLE_STYPE
#define YY_USER_ACTION *yylval = table_advance(yyextra, (size_t)yyleng);
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, table_scanner_failed(yyscanner))
_Noreturn static void table_scanner_failed(void *scanner);
}

%option prefix="table_" reentrant bison-bridge extra-type="TableReader *" 8bit never-interactive
%option noyywrap nounput noinput nodefault noyyalloc noyyrealloc noyyfree

%x MNEMONIC FORMULA

WORD [^ \t\r\n\f=,#\0]

%%

"\xef\xbb\xbf"        ;
[ \t\r\f]+            ;
"#"[^\n]*             ;
\n/[ \t]+[^ \t\r\n]   ;
\n                    return TABLE_NEWLINE;
^"value"/[ \t]        BEGIN(MNEMONIC); return TABLE_WORD;
"="                   return '=';
","                   return ',';
[^ \t\r\n\f=,#\0\xef]{WORD}* return TABLE_WORD;
.                     return TABLE_STRAY;

    /* The rest of a `value` line, and each that continues it, is one word, for the executor to parse. */
<MNEMONIC,FORMULA>{
[ \t\r\f]+|"#"[^\n]*  ;
\n/[ \t]+[^ \t\r\n]   ;
\n                    BEGIN(INITIAL); return TABLE_NEWLINE;
}
<MNEMONIC>[^ \t\r\n\f#]+ BEGIN(FORMULA); return TABLE_WORD;
<FORMULA>[^ \t\r\n\f#]([^\n#]*[^ \t\r\n\f#])? return TABLE_WORD;

%%

_Noreturn static void table_scanner_failed(void *scanner)
{
    arena_fail(table_get_extra(scanner)->arena);
}

/* The buffer is handed over whole and never grows, so the arena can stand in for the heap. */
void *table_alloc(yy_size_t size, void *scanner)
{
    return arena_raw(table_get_extra(scanner)->arena, size, 1);
}

void *table_realloc(void *old, yy_size_t size, void *scanner)
{
    (void)old;
    (void)size;
    table_scanner_failed(scanner);
}

void table_free(void *memory, void *scanner)
{
    (void)memory;
    (void)scanner;
}

void table_parse_source(TableReader *reader)
{
    const size_t size = reader->source->size;
    char *buffer = NEW(reader->arena, char, size + 2);
    yyscan_t scanner;

    memcpy(buffer, reader->source->text, size);
    table_lex_init_extra(reader, &scanner);
    table__scan_buffer(buffer, size + 2, scanner);
    table_parse(scanner, reader);
}
