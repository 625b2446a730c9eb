/* Statements and expressions of Xtensa assembly. Braces are items of their own, paired by
 * bundle.c, so a text can be parsed in pieces as its macros are expanded, and a missing brace
 * costs one error. */
%require "3.6"
%define api.pure full
%define api.prefix {assembly_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%locations
%expect 0
%param {Reader *reader}

%code requires {
#include "read/reader.h"
}

%code provides {
int assembly_lex(ASSEMBLY_STYPE *value, Span *span, Reader *reader);
}

%code {
/* The stacks never move, so running out of memory elsewhere leaks nothing. */
#define YYINITDEPTH 256
#define YYMAXDEPTH YYINITDEPTH

#define YYLLOC_DEFAULT(whole, part, count)                                                         \
    ((whole) = (Span){(count) ? YYRHSLOC(part, 1).begin : YYRHSLOC(part, 0).end,                   \
                      YYRHSLOC(part, count).end})
#define APPLY(operation, left, right) expression_apply(reader, OPERATOR_##operation, left, right)

static void assembly_error(const Span *span, Reader *reader, const char *message);
}

%token EVALUATE END LABEL HEAD ASSIGN NAME NUMBER CHARACTER STRING TEXT SUFFIX
%token OPEN_STRING OPEN_COMMENT STRAY
%type <Argument> operand suffixed expression

%left EITHER
%left BOTH
%left EQUAL UNEQUAL '<' AT_MOST '>' AT_LEAST
%left '+' '-'
%left '|' '&' '^' '!'
%left '*' '/' '%' SHIFT_LEFT SHIFT_RIGHT
%precedence PREFIX

%%

input
    : items
    | EVALUATE expression END { argument_number(reader, &$2, &reader->result); }
    ;

items
    : %empty
    | items item
    ;

item
    : END
    | LABEL            { statement_label(reader, @1); }
    | '{'              { bundle_open(reader, @1.begin); }
    | '}'              { bundle_close(reader, @1.end); }
    | statement END    { statement_end(reader); }
    | statement '}'    { statement_end(reader); bundle_close(reader, @2.end); }
    | error END        { yyerrok; statement_fail(reader); }
    | error '}'        { yyerrok; statement_fail(reader); bundle_close(reader, @2.end); }
    ;

statement
    : HEAD
    | HEAD operands
    | HEAD text        { statement_argument(reader, &(Argument){.span = @2, .kind = ARGUMENT_TEXT}); }
    | assigned operand { statement_argument(reader, &$2); }
    ;

text
    : TEXT
    | text TEXT
    ;

assigned
    : ASSIGN           { statement_argument(reader, &(Argument){.span = @1, .kind = ARGUMENT_NAME}); }
    ;

operands
    : operand              { statement_argument(reader, &$1); }
    | operands ',' operand { statement_argument(reader, &$3); }
    | operands ','         { statement_argument(reader, &(Argument){.span = @2, .kind = ARGUMENT_EMPTY}); }
    ;

operand
    : expression
    | suffixed
    | strings          { $$ = (Argument){.span = @1, .kind = ARGUMENT_STRING}; }
    | group            { $$ = (Argument){.span = @1, .kind = ARGUMENT_GROUP}; }
    ;

suffixed
    : expression SUFFIX            { $$ = expression_suffix(reader, &$1, @2); }
    | expression SUFFIX expression { $$ = expression_suffix_offset(reader, &$1, @2, &$3); }
    ;

strings
    : STRING
    | strings STRING
    ;

group
    : NAME ':' NAME
    | group ':' NAME
    ;

expression
    : NAME                              { $$ = (Argument){.span = @1, .kind = ARGUMENT_NAME}; }
    | NUMBER                            { $$ = expression_number(reader, @1); }
    | CHARACTER                         { $$ = expression_character(reader, @1); }
    | '(' expression ')'                { $$ = (Argument){argument_sum(reader, &$2), @$, ARGUMENT_SUM}; }
    | '[' expression ']'                { $$ = (Argument){argument_sum(reader, &$2), @$, ARGUMENT_SUM}; }
    | '-' expression %prec PREFIX       { $$ = expression_prefix(reader, @1, &$2); }
    | '+' expression %prec PREFIX       { $$ = expression_prefix(reader, @1, &$2); }
    | '~' expression %prec PREFIX       { $$ = expression_prefix(reader, @1, &$2); }
    | '!' expression %prec PREFIX       { $$ = expression_prefix(reader, @1, &$2); }
    | expression EITHER expression      { $$ = APPLY(EITHER, &$1, &$3); }
    | expression BOTH expression        { $$ = APPLY(BOTH, &$1, &$3); }
    | expression EQUAL expression       { $$ = APPLY(EQUAL, &$1, &$3); }
    | expression UNEQUAL expression     { $$ = APPLY(UNEQUAL, &$1, &$3); }
    | expression '<' expression         { $$ = APPLY(LESS, &$1, &$3); }
    | expression AT_MOST expression     { $$ = APPLY(AT_MOST, &$1, &$3); }
    | expression '>' expression         { $$ = APPLY(GREATER, &$1, &$3); }
    | expression AT_LEAST expression    { $$ = APPLY(AT_LEAST, &$1, &$3); }
    | expression '+' expression         { $$ = APPLY(ADD, &$1, &$3); }
    | expression '-' expression         { $$ = APPLY(SUBTRACT, &$1, &$3); }
    | expression '|' expression         { $$ = APPLY(OR, &$1, &$3); }
    | expression '&' expression         { $$ = APPLY(AND, &$1, &$3); }
    | expression '^' expression         { $$ = APPLY(XOR, &$1, &$3); }
    | expression '!' expression         { $$ = APPLY(OR_NOT, &$1, &$3); }
    | expression '*' expression         { $$ = APPLY(MULTIPLY, &$1, &$3); }
    | expression '/' expression         { $$ = APPLY(DIVIDE, &$1, &$3); }
    | expression '%' expression         { $$ = APPLY(REMAINDER, &$1, &$3); }
    | expression SHIFT_LEFT expression  { $$ = APPLY(SHIFT_LEFT, &$1, &$3); }
    | expression SHIFT_RIGHT expression { $$ = APPLY(SHIFT_RIGHT, &$1, &$3); }
    ;

%%

static const char *expectation(const yypcontext_t *context)
{
    yysymbol_kind_t expected[YYNTOKENS];
    const int count = yypcontext_expected_tokens(context, expected, YYNTOKENS);
    const char *what = "',' or the end of the statement";

    for (int i = 0; i < count; i++) {
        if (expected[i] == YYSYMBOL_NAME)
            return "an operand";
        if (*yysymbol_name(expected[i]) == '\'' && strchr(")]", yysymbol_name(expected[i])[1]))
            what = yysymbol_name(expected[i]);
    }
    return what;
}

static int yyreport_syntax_error(const yypcontext_t *context, Reader *reader)
{
    const Span span = *yypcontext_location(context);
    const yysymbol_kind_t token = yypcontext_token(context);
    const bool within = span_length(reader->head) > 0;
    const char *what = within ? expectation(context) : "an instruction, a label or a directive";

    if (token == YYSYMBOL_OPEN_STRING)
        READ_ERROR(reader, RULE_SYNTAX, span, "this string has no closing quote");
    else if (token == YYSYMBOL_OPEN_COMMENT)
        READ_ERROR(reader, RULE_SYNTAX, span, "this comment has no closing '*/'");
    else if (token == YYSYMBOL_END || token == YYSYMBOL_YYEOF)
        READ_ERROR(reader, RULE_SYNTAX, span, "expected %s before the statement ends", what);
    else if ((unsigned char)*reader_text(reader, span) < ' ')
        READ_ERROR(reader, RULE_SYNTAX, span, "expected %s, not the control character 0x%02x",
                   what, (unsigned)*reader_text(reader, span));
    else
        READ_ERROR(reader, RULE_SYNTAX, span, "expected %s, not '%.*s'", what,
                   QUOTED(reader, span));
    return 0;
}

/* Only a full stack comes here. */
static void assembly_error(const Span *span, Reader *reader, const char *message)
{
    (void)message;
    READER_STOP(reader, *span, "this expression nests more than about %d deep",
               YYMAXDEPTH - 6);
}
