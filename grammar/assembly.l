/* Tokens of Xtensa assembly. Every prefix of a token is a token, so the scanner never backs up.
 * It copies the text a piece at a time, and tokens are spans of the original. */
%top{
#include "grammar/assembly.tab.h"
#include "read/directive.h"
}

%option reentrant prefix="assembly_scan_" extra-type="Reader *"
%option 8bit full never-interactive warn nodefault
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#define YY_DECL static int next_token(Span *span, yyscan_t yyscanner)
#define YY_INPUT(buffer, count, room) ((count) = supply(yyextra, (buffer), (room)))
#define YY_READ_BUF_SIZE READ_SIZE_LIMIT
#define YY_USER_ACTION                                                                             \
    *span = (Span){reader->offset, reader->offset + (uint32_t)yyleng};                             \
    reader->offset = span->end;
#define YY_FATAL_ERROR(message) ((void)yy_fatal_error, arena_fail(yyget_extra(yyscanner)->arena))

static int supply(Reader *reader, char *buffer, int room)
{
    const uint32_t count = MIN(reader->end - reader->supplied, MIN((uint32_t)room, reader->piece));

    reader->piece = MIN(2 * reader->piece, READ_SIZE_LIMIT);

    memcpy(buffer, reader->program->source.text + reader->supplied, count);
    reader->supplied += count;
    return (int)count;
}

/* The span without the blanks, and `marks` other characters, at its end. */
static Span name_in(const Reader *reader, Span span, uint32_t marks)
{
    return span_trim(reader, (Span){span.begin, span.end - marks});
}
%}

%x OPERANDS RAW EXPRESSION FINISHED

blank       [ \t\r\f\v]
name        [A-Za-z_.$\x80-\xff][A-Za-z0-9_.$\x80-\xff]*
open_string \"([^"\\\n]|\\(.|\n))*
open_remark "/*"([^*]|\*+[^*/])*\**

%%

%{
    Reader *const reader = yyextra;
%}

<INITIAL,OPERANDS,RAW>{
    \n{blank}*                 { span->end = span->begin; BEGIN(INITIAL); return TOKEN_END; }
    ";"                        { BEGIN(INITIAL); return TOKEN_END; }
    "}"                        { BEGIN(INITIAL); return '}'; }
    {blank}+                   { }
    ("#"|"//").*               { reader_comment(reader, *span); }
    {open_remark}"*/"          { reader_comment(reader, *span); }
    {open_remark}              { span->end = span->begin + 2; return TOKEN_OPEN_COMMENT; }
    <<EOF>>                    { *span = (Span){reader->end, reader->end}; BEGIN(FINISHED); return TOKEN_END; }
}

"{"                            { return '{'; }
({name}|[0-9]+){blank}*":"     { return TOKEN_LABEL; }
[0-9]+{blank}*                 { *span = name_in(reader, *span, 0); BEGIN(OPERANDS); return TOKEN_STRAY; }
{name}{blank}*"="              { *span = name_in(reader, *span, 1); directive_assign(reader, *span, false); BEGIN(OPERANDS); return TOKEN_ASSIGN; }
{name}{blank}*"=="             { *span = name_in(reader, *span, 2); directive_assign(reader, *span, true); BEGIN(OPERANDS); return TOKEN_ASSIGN; }
{name}{blank}*                 {
        *span = name_in(reader, *span, 0);
        const Syntax syntax = directive_start(reader, *span);

        BEGIN(syntax == SYNTAX_EXPRESSIONS ? OPERANDS : syntax == SYNTAX_TEXT ? RAW : FINISHED);
        return syntax == SYNTAX_EXPANDED ? TOKEN_END : TOKEN_HEAD;
    }
.                              { BEGIN(OPERANDS); return TOKEN_STRAY; }

<OPERANDS>{
    {name}                     { return TOKEN_NAME; }
    [0-9][A-Za-z0-9_]*         { return TOKEN_NUMBER; }
    '([^\\\n]|\\.)'?           { return TOKEN_CHARACTER; }
    '\\?                       { return TOKEN_STRAY; }
    {open_string}\"            { return TOKEN_STRING; }
    {open_string}\\?           { return TOKEN_OPEN_STRING; }
    "@"[A-Za-z]*               { return TOKEN_SUFFIX; }
    "||"                       { return TOKEN_EITHER; }
    "&&"                       { return TOKEN_BOTH; }
    "=="                       { return TOKEN_EQUAL; }
    "!="|"<>"                  { return TOKEN_UNEQUAL; }
    "<="                       { return TOKEN_AT_MOST; }
    ">="                       { return TOKEN_AT_LEAST; }
    "<<"                       { return TOKEN_SHIFT_LEFT; }
    ">>"                       { return TOKEN_SHIFT_RIGHT; }
    [-+*/%|&^!~<>()\[\],:]     { return *yytext; }
    .                          { return TOKEN_STRAY; }
}

<RAW>{
    {open_string}\"            { return TOKEN_TEXT; }
    {open_string}\\?           { return TOKEN_OPEN_STRING; }
    [^\n;}#/" \t\r\f\v][^\n;}#/"]* { *span = name_in(reader, *span, 0); return TOKEN_TEXT; }
    "/"                        { return TOKEN_TEXT; }
}

<EXPRESSION>.|\n               { yyless(0); reader->offset = span->begin; BEGIN(OPERANDS); return TOKEN_EVALUATE; }
<FINISHED>.|\n                 { return TOKEN_YYEOF; }
<FINISHED,EXPRESSION><<EOF>>   { return TOKEN_YYEOF; }

%%

/* Each allocation is preceded by its size, which arena_grow needs. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    max_align_t *block = memory ? (max_align_t *)memory - 1 : NULL;
    size_t bytes = 0;

    if (block)
        memcpy(&bytes, block, sizeof bytes);
    block = arena_grow(yyget_extra(scanner)->scratch, block, bytes, size + sizeof *block);
    bytes = MAX(bytes, size + sizeof *block);
    memcpy(block, &bytes, sizeof bytes);
    return block + 1;
}

void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return yyrealloc(NULL, size, scanner);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory;
    (void)scanner;
}

/* Pieces start small, as the shortcut may take over again at the next statement. */
static void scan_from(Reader *reader, uint32_t offset)
{
    enum { FIRST_PIECE = 128 };

    reader->offset = reader->supplied = offset;
    reader->piece = FIRST_PIECE;
    yyrestart(NULL, reader->scanner);
}

/* The parser needs no further token to finish a statement, so it has done so by the next call. */
int assembly_lex(ASSEMBLY_STYPE *value, Span *span, Reader *reader)
{
    const uint32_t offset =
        reader->between_statements ? shortcut_read(reader, reader->offset) : reader->offset;
    const struct yyguts_t *yyg = reader->scanner;

    (void)value;
    if (offset != reader->offset)
        scan_from(reader, offset);
    const int token = reader->ended ? TOKEN_YYEOF : next_token(span, reader->scanner);
    reader->between_statements = token == TOKEN_END && YY_START == INITIAL && !reader->evaluating;
    return token;
}

static void parse(Reader *reader, Span span, int state)
{
    if (!reader->scanner)
        yylex_init_extra(reader, &reader->scanner);
    struct yyguts_t *yyg = reader->scanner;

    reader->end = span.end;
    reader->faulty = false;
    reader->between_statements = state == INITIAL;
    shortcut_begin(reader, span);
    scan_from(reader, span.begin);
    BEGIN(state);
    assembly_parse(reader);
    shortcut_end(reader);
}

void reader_parse(Reader *reader, Span span)
{
    parse(reader, span, INITIAL);
}

bool reader_evaluate(Reader *reader, Span span, int64_t *number)
{
    reader->evaluating = true;
    reader->head = span;
    parse(reader, span, EXPRESSION);
    const bool valid = !reader->faulty;
    *number = reader->result;
    reader->head = (Span){0, 0};
    reader->evaluating = reader->faulty = false;
    return valid;
}
