/* A table is a list of statements: a keyword, words, then attributes with lists of values. */
%require "3.6"
%define api.pure full
%define api.prefix {table_}
%define api.token.prefix {TABLE_}
%define api.value.type {Span}
%define parse.error detailed
%param {void *scanner}
%parse-param {TableReader *reader}
%expect 0

%code requires {
#include "machine/table_reader.h"
}

%code {
int table_lex(Span *value, void *scanner);

static void table_error(void *scanner, TableReader *reader, const char *message)
{
    (void)scanner;
    table_fault(reader, reader->token, "%s", message);
}
}

%token WORD "word" NEWLINE "end of line" STRAY "stray byte"

%%

table: statement | table NEWLINE statement;

statement:
    %empty
  | WORD items { table_statement(reader, $1); }
  | error { reader->items.count = 0; reader->values.count = 0; }
  ;

items: %empty | items item;

item:
    WORD { table_add_item(reader, $1); }
  | key values
  ;

key: WORD '=' { table_add_item(reader, $1); };

values:
    WORD { table_add_value(reader, $1); }
  | values ',' WORD { table_add_value(reader, $3); }
  ;
