/* Loading every case before any runs, so that no slip waits for its turn. */
#include "app/sweep/stamp.h"
#include "app/sweep/steps.h"
#include "app/text/json.h"
#include "solver/problem/sealed_rooms.h"

ff_status survey_settings(const ff_sweep *sweep, const ff_point *point, ff_arena *arena,
                          const char ***settings, int *count, ff_error *error)
{
    const ff_case_request *deck = &sweep->request.deck;
    const ff_study *study = &sweep->study;
    FF_TRY(ARENA_NEW(arena, *settings, deck->setting_count + study_key_count(study) + 2, error));
    for (*count = 0; *count < deck->setting_count; ++*count)
        (*settings)[*count] = deck->settings[*count];
    for (int key = 0; key < study_key_count(study) - point->is_goal; key++)
        FF_TRY(arena_print(arena, *settings + (*count)++, error, "%s=%s", study->keys.items[key],
                           point->values[key]));
    return FF_OK;
}

/* Whether the boundaries alone decide the steady state. Water stays in its hollows, and a scalar in its
 * eddies. A sealed room keeps its gas, and an `outflow` ties the flow to what it was. A start that is not
 * uniform, or is another run's, is how a user picks one state of several. */
static ff_status forgets_its_start(const ff_case *loaded, bool *forgets, ff_error *error)
{
    const ff_problem *problem = &loaded->problem;
    *forgets = problem->steady && problem->model->has_forces && !loaded->initial_from &&
               problem->keeping == FF_KEEP_NOTHING;
    for (int input = 0; input < FF_INPUT_COUNT; input++)
        *forgets &= !problem->initial.of[input] || problem->initial.of[input]->is_constant;
    for (int i = 0; i < problem->boundary_count; i++)
        for (int c = 0; c < problem->boundaries[i].condition_count; c++) {
            const ff_condition *condition = &problem->boundaries[i].conditions[c];
            *forgets &= c == 0 && !problem->model->boundary_types[condition->type].zero_gradient;
            for (int input = 0; input < FF_INPUT_COUNT; input++) {
                const ff_value *value = condition->given.of[input];
                *forgets &= !value || !(value->table || value->varies_in_time); /* a ramp picks one too */
            }
        }
    if (!*forgets)
        return FF_OK;
    FF_SCOPED bool *reached = NULL;
    int64_t sealed[COUNTS];
    FF_TRY(FF_NEW(reached, loaded->mesh.cell_count, error));
    FF_TRY(count_sealed(problem, reached, sealed, error));
    *forgets = sealed[FACES] == 0;
    return FF_OK;
}

static ff_status check_constants(const ff_study *study, const ff_deck *deck, ff_error *error)
{
    for (const ff_constant *it = deck->constants.items; it < deck->constants.items + deck->constants.count;
         it++)
        for (int key = 0; key < study_key_count(study) && !it->used; key++)
            if (strcmp(study->keys.items[key], path_format("constants.%s", it->name).text) == 0)
                return FF_FAIL(error, FF_BAD_INPUT,
                               "nothing in the deck uses %s, so varying it changes nothing",
                               study->keys.items[key]);
    return FF_OK;
}

static ff_status find_guess(const ff_study *study, ff_case *loaded, ff_point *goal, ff_error *error)
{
    const char *key = study->keys.items[study_key_count(study) - 1];
    ff_node *node;
    ff_status status = tree_find(loaded->deck->root, key, &node, error);
    if (status == FF_OK)
        return deck_number((ff_deck *)loaded->deck, node, &goal->guess, error);
    ff_error_prefix(error, "--adjust starts from the deck's value, but ");
    return strcmp(key, FACEFLUX_ANGLE_KEY) == 0 ? FF_OK : status;
}

static ff_status load(ff_sweep *sweep, const ff_point *point, ff_error *error)
{
    FF_SCOPED_BY(arena_destroy) ff_arena arena = {0};
    ff_case_request request = sweep->request.deck;
    ff_case *loaded = NULL;
    const char **settings = NULL;
    FF_TRY(FF_ON_ALL(sweep->ranks,
                     survey_settings(sweep, point, &arena, &settings, &request.setting_count, error), error));
    request.settings = settings;
    request.lender = sweep->lender;
    request.resuming = false;
    ff_status status = FF_ON_ALL(sweep->ranks, FF_NEW(loaded, 1, error), error);
    if (status == FF_OK)
        status = case_load(&request, loaded, error);
    if (status == FF_OK && !loaded->borrows_mesh)
        status = mesh_identify(&loaded->mesh, &sweep->mesh, error);
    ff_case *spare = status == FF_OK ? sweep->lender : loaded;
    if (status == FF_OK && spare)
        case_hand_over_mesh(spare, loaded);
    if (status == FF_OK)
        sweep->lender = loaded;
    if (spare)
        case_destroy(spare);
    free(spare);
    return status;
}

static ff_status take_note(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    ff_case *loaded = sweep->lender;
    bool forgets;
    FF_TRY(check_constants(&sweep->study, loaded->deck, error));
    FF_TRY(point->is_goal ? find_guess(&sweep->study, loaded, point, error) : FF_OK);
    for (size_t i = 0; i < loaded->deck->files.count; i++)
        json_object_set_new_nocheck(sweep->inputs, loaded->deck->files.items[i], json_true());
    FF_TRY(forgets_its_start(loaded, &forgets, error));
    json_decref(point->stamp);
    point->stamp = NULL;
    FF_TRY(collective_check(sweep->ranks, FF_OK, error));
    FF_TRY(stamp_create(loaded, sweep->mesh, &point->stamp, error));
    /* One who varies the numerics or the tolerance wants to see how separate runs fare. */
    point->kin = forgets && !sweep->is_cold ? 1 + stamp_sum(point->stamp, " mesh numerics time ") : 0;
    problem_destroy(&loaded->problem); /* only the mesh is lent, and a flood's tables are as large */
    loaded->problem = (ff_problem){0};
    return FF_OK;
}

ff_status survey_point(ff_sweep *sweep, ff_point *point, ff_error *error)
{
    FF_TRY(load(sweep, point, error));
    return FF_ON_ALL(sweep->ranks, take_note(sweep, point, error), error);
}

/* The deck's messages take every setting for one of --set. */
static void blame(const ff_study *study, const ff_point *point, ff_error *error)
{
    for (int key = 0; key < study_key_count(study); key++) {
        ff_path label = path_format("--set %s=", study->keys.items[key]);
        if (strstr(error->message, label.text) != error->message)
            continue;
        ff_error_set(error, "%s%s %s", point->origin ? point->origin : "--vary", point->origin ? ":" : "",
                     error->message + strlen("--set "));
        return;
    }
    if (study_key_count(study) > point->is_goal)
        ff_error_set(error, "%s\n  That is in the case %s.", error->message, study_words(study, point).text);
}

static json_t *stamp_of(const ff_point *point)
{
    return point->stamp;
}

static json_t *row_of(const ff_point *point)
{
    return point_is_good(point) ? point->row : NULL;
}

/* Whether some points differ in that key alone, and all such have the same trait. */
static bool is_idle(const ff_study *study, int key, json_t *(*trait_of)(const ff_point *))
{
    json_auto_t *seen = json_object();
    bool has_pair = false;
    FF_EACH_POINT (point, *study_rows(study)) {
        FF_SCOPED char *others = study_identity(study, point, key);
        json_t *trait = trait_of(point), *earlier = others && trait ? json_object_get(seen, others) : NULL;
        if (point_is_bad(point) || (earlier && !json_equal(earlier, trait)))
            return false;
        has_pair |= earlier != NULL;
        json_object_set(seen, others, trait);
    }
    return has_pair;
}

static ff_status check_settings(const ff_sweep *sweep, int key, ff_error *error)
{
    const ff_case_request *deck = &sweep->request.deck;
    const char *name = sweep->study.keys.items[key];
    for (int i = 0; i < deck->setting_count; i++)
        if (strncmp(deck->settings[i], name, strlen(name)) == 0 &&
            strchr("=.[", deck->settings[i][strlen(name)]))
            return FF_FAIL(error, FF_BAD_INPUT,
                           "--set %.200s would change nothing, since %.200s is varied; leave it out",
                           deck->settings[i], name);
    return FF_OK;
}

static ff_status take_from_first(ff_sweep *sweep, ff_error *error)
{
    ff_arena *arena = &sweep->study.arena;
    FF_TRY(arena_print(arena, &sweep->request.deck.text, error, "%s", sweep->lender->deck->text));
    FF_TRY(arena_print(arena, &sweep->title, error, "%s", sweep->lender->title));
    return arena_print(arena, &sweep->folder, error, "%s", sweep->lender->output.directory);
}

ff_status survey_study(ff_sweep *sweep, ff_error *error)
{
    const ff_study *study = &sweep->study;
    int varied = study_key_count(study) - (study->column != NULL);
    for (int key = 0; key < varied; key++)
        FF_TRY(check_settings(sweep, key, error));
    FF_EACH_POINT (point, *study_rows(study)) {
        ff_status status = survey_point(sweep, point, error);
        if (status != FF_OK)
            return blame(study, point, error), status;
        FF_TRY(sweep->folder ? FF_OK : FF_ON_ALL(sweep->ranks, take_from_first(sweep, error), error));
        double signal = console_signal(&sweep->console);
        ranks_greatest(sweep->ranks, &signal, 1);
        if ((sweep->signal = (int)signal))
            return FF_OK;
    }
    for (int key = 0; key < varied; key++)
        if (is_idle(study, key, stamp_of))
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "all the values of %.200s give the same case, so varying it changes nothing; leave it out",
                study->keys.items[key]);
    return FF_OK;
}

void survey_results(ff_sweep *sweep)
{
    const ff_study *study = &sweep->study;
    for (int key = 0; key < study_key_count(study) - (study->column != NULL); key++)
        if (is_idle(study, key, row_of))
            console_warn(&sweep->console, "varying %s changed nothing in the histories' last rows",
                         study->keys.items[key]);
}
