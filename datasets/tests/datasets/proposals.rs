use crate::tables::Tables;

#[track_caller]
fn assert_proposed(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(Tables::of(files).proposed(), expected);
}

#[test]
fn a_column_named_for_a_table_finds_its_key() {
    let companies = ("Companies", "id,name\n1,Ajax\n2,Bolt\n3,Crux\n");
    for name in ["company_id", "CompanyID", "companyid", "Company", "comp_no", "parent_company_id"] {
        let sales = format!("{name},units\n1,2\n1,3\n3,1\n");
        assert_proposed(&[("sales", &sales), companies], &[&format!("sales.{name} → Companies.id")]);
    }
}

#[test]
fn small_numbers_that_happen_to_overlap_are_not_related() {
    let rooms = ("rooms", "id,floor,size\n1,1,20\n2,2,30\n3,3,25\n4,4,40\n");
    assert_proposed(&[("pets", "id,owner_id,floor,rooms\n1,1,1,2\n2,2,1,3\n3,3,2,1\n4,4,4,2\n"), rooms], &[]);
}

#[test]
fn a_name_is_not_enough_without_the_values() {
    assert_proposed(&[("sales", "shop_id,units\n7,1\n8,1\n1,2\n"), ("shops", "shop_id,town\n1,Ayr\n2,Bath\n")], &[]);
}

#[test]
fn codes_are_enough_without_a_name() {
    let trips = ("trips", "km,origin\n1,AYR\n2,BTH\n3,CRK\n4,DBY\n5,AYR\n");
    let stops = ("stops", "code,town\nAYR,Ayr\nBTH,Bath\nCRK,Cork\nDBY,Derby\n");
    assert_proposed(&[trips, stops], &["trips.origin → stops.code"]);
}

#[test]
fn a_table_is_related_neither_to_itself_nor_to_next_year_s_copy() {
    let staff = "staff_id,boss_staff_id,pay\n1,1,5\n2,1,6\n3,2,7\n";
    assert_proposed(&[("staff 2023", staff), ("staff 2024", staff)], &[]);
}

#[test]
fn one_to_one_tables_are_related_one_way() {
    let files = [("cars", "car_id,make\n1,Ax\n2,Bo\n"), ("tests", "car_id,score,tester\n1,50,Jo\n2,60,Al\n")];
    assert_proposed(&files, &["tests.car_id → cars.car_id"]);
}

#[test]
fn a_key_with_a_stray_repeat_is_proposed_so_that_its_link_can_say_so() {
    let shops = ("shops", "shop_id,town\n1,Ayr\n2,Bath\n3,Cork\n4,Derby\n4,Ely\n");
    assert_proposed(&[("sales", "shop_id,units\n1,1\n1,2\n4,2\n"), shops], &["sales.shop_id → shops.shop_id"]);
}

#[test]
fn the_last_word_of_a_table_s_name_says_whose_key_it_holds() {
    let depots = ("rail_depots", "depot_id,town\n1,Ayr\n2,Bath\n3,Cork\n");
    let leases = ("depot_leases", "depot_id,firm_id,rent\n1,2,50\n2,2,60\n");
    let firms = ("haulage_firms", "id,name\n1,Ajax\n2,Bolt\n");
    let expected = ["depot_leases.depot_id → rail_depots.depot_id", "depot_leases.firm_id → haulage_firms.id"];
    assert_proposed(&[depots, leases, firms], &expected);
}

#[test]
fn keys_saved_with_a_decimal_point_are_keys() {
    let files = [("sales", "shop_id,units\n1,1\n1,2\n2,2\n"), ("shops", "shop_id,town\n1.0,Ayr\n2.0,Bath\n")];
    assert_proposed(&files, &["sales.shop_id → shops.shop_id"]);
}
