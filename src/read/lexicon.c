#include "read/lexicon.h"

static Prefix prefix_of(const Machine *machine, const RegFile *file)
{
    const char *letters = machine_string(machine, file->prefix);
    const size_t length = strlen(letters);
    char name[WORD] = {0};

    if (length >= WORD)
        return (Prefix){0};
    memcpy(name, letters, length + 1);
    const Prefix prefix = {word_at(name), (UINT64_C(1) << 8 * length) - 1, (uint8_t)length,
                           file->count, file->first};
    name[length] = '0';
    return machine_register(machine, name, length + 1) == file->first ? prefix : (Prefix){0};
}

Lexicon *lexicon_create(Arena *arena, const Machine *machine)
{
    Lexicon *lexicon = NEW(arena, Lexicon, 1);

    lexicon->machine = machine;
    for (unsigned file = 0; file < FILE_COUNT; file++)
        lexicon->prefixes[file] = prefix_of(machine, &machine->files[file]);
    return lexicon;
}

Reg lexicon_find_register(const Lexicon *lexicon, const char *name, unsigned file, const char **end)
{
    *end = past_name(name);
    const Reg reg = machine_register(lexicon->machine, name, (size_t)(*end - name));

    return reg < REG_LIMIT && register_file(lexicon->machine, reg) == file ? reg : NO_REG;
}

static Meaning look_up(const Machine *machine, const char *name, size_t length)
{
    const Directive *directive = directive_find(name, length);

    if (directive)
        return (Meaning){.directive = directive,
                         .width = directive->item == emit_integer ? directive->parameter : 0};
    const OpcodeId opcode = *name == '_' ? OPCODE_UNKNOWN : machine_opcode(machine, name, length);
    const Alias *alias = opcode ? NULL : machine_alias(machine, name, length);
    if (alias && !alias->scratch_operands)
        return (Meaning){.opcode = alias->opcode, .flags = OP_SPELLED};
    return (Meaning){.opcode = opcode};
}

/* The entry that has the key, or else the one to give it. */
static Meaning *entry_for(Lexicon *lexicon, const uint64_t key[KEY_WORDS])
{
    for (uint32_t i = first_probe(key[0] + key[1] + key[2]);; i++) {
        Meaning *meaning = &lexicon->cache[i % COUNT_OF(lexicon->cache)];

        if (!meaning->key[0] || !memcmp(meaning->key, key, sizeof meaning->key))
            return meaning;
    }
}

const Meaning *lexicon_find(Lexicon *lexicon, const char *name, const char **end)
{
    static const Meaning nothing = {0};
    uint64_t key[KEY_WORDS] = {0}, stops = 0;
    const char *at = name;

    for (unsigned i = 0; i < KEY_WORDS && !stops; i++) {
        stops = stops_in(word_at(at));
        key[i] = token_in(word_at(at), stops);
        at += token_bytes(stops);
    }
    *end = at = stops ? at : past_name(at);
    /* Labels are many and are seldom repeated, so they are kept out of the cache. */
    if (*at == ':' || at == name)
        return &nothing;
    if (lexicon->cached_count == COUNT_OF(lexicon->cache) / 2) {
        memset(lexicon->cache, 0, sizeof lexicon->cache);
        lexicon->cached_count = 0;
    }
    Meaning *meaning = stops ? entry_for(lexicon, key) : &lexicon->uncached;
    if (!stops || !meaning->key[0]) {
        *meaning = look_up(lexicon->machine, name, (size_t)(at - name));
        memcpy(meaning->key, key, sizeof key);
        lexicon->cached_count++;
    }
    return meaning;
}
