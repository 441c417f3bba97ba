//! Whole files as people and their programs save them.

use crate::folder::Folder;

/// A file, its column names, its number of rows and the sum of its last column.
type Case<'a> = (&'a str, &'a str, u64, f64);

#[track_caller]
fn assert_read(cases: &[Case]) {
    let misread = cases.iter().filter_map(|&(text, names, rows, sum)| {
        let dataset = match Folder::new().import("a.csv", text) {
            Ok(mut datasets) => datasets.remove(0),
            Err(error) => return Some(format!("{text:?}: {error}")),
        };
        let found: Vec<&str> = dataset.columns.iter().map(|column| column.name.as_str()).collect();
        let total = dataset.columns.iter().rfind(|column| column.name != "Section")?.profile.sum;
        let is_right =
            found.join("|") == names && dataset.rows == rows && total.is_some_and(|total| (total - sum).abs() < 1e-9);
        (!is_right).then(|| format!("{text:?}: {found:?}, {} rows, {total:?}, {:?}", dataset.rows, dataset.notes))
    });
    let misread: Vec<String> = misread.collect();
    assert!(misread.is_empty(), "\n{}", misread.join("\n"));
}

#[test]
fn subtotals_with_only_their_groups_name_are_left_out() {
    assert_read(&[
        ("area,town,n\nN,Ayr,10\nN,Oban,20\nN,,30\nS,Bath,5\nS,Rye,7\nS,,12\nTotal,,42\n", "area|town|n", 4, 42.0),
        ("area,town,n\nN,,30\n,Ayr,10\n,Oban,20\nS,,5\n,Bath,5\n", "area|town|n", 3, 35.0),
        (
            "town,n\nNorth,300\n  Ayr,100\n  Oban,200\nSouth,125\n  Bath,50\n  Rye,75\nGrand Total,425\n",
            "town|n|Section",
            4,
            425.0,
        ),
        ("town,n\nAyr,10.5\nOban,20\nNorth,30.5\nBath,50\nRye,75\nSouth,125\n", "town|n", 4, 155.5),
        ("town,n\nAyr,10\nOban,20\n,30\nBath,5\nRye,7\n,12\n,42\n", "town|n", 4, 42.0),
        ("a;b;n\nN;Ayr;1.200\nN;Oban;950\nN;;2.150\nS;Rye;700\nS;Ely;400\nS;;1.100\n", "a|b|n", 4, 3250.0),
    ]);
}

#[test]
fn rows_that_only_happen_to_be_sums_are_kept() {
    assert_read(&[
        ("area,town,n\nN,Ayr,1\nN,Oban,2\nN,,3\nS,Bath,5\nS,,4\nS,Rye,7\n", "area|town|n", 6, 22.0),
        ("town,n\nA,3\nB,1\nC,2\nD,4\nE,2\nF,2\n", "town|n", 6, 14.0),
        ("line,n\nRevenue,1000\nGoods,600\nStaff,300\nProfit,100\n", "line|n", 4, 2000.0),
        ("name,n\nAl,4\nBo,7\nMax,7\n", "name|n", 3, 18.0),
        ("town,kind,n\nAyr,a,200\nEly,b,600\nRye,,800\nUsk,a,50\n", "town|kind|n", 4, 1650.0),
        ("plan,n\nA,500\nB,500\nC,900\nD,900\n", "plan|n", 4, 2800.0),
        ("line,n\nRevenue,1000\nCosts,600\nMargin,400\nTax,80\n", "line|n", 4, 2080.0),
        ("item,n\nAll Stars,4\nSum Up,5\nTotal Recall,6\n", "item|n", 3, 15.0),
    ]);
}

#[test]
fn totals_in_any_dress_are_left_out() {
    assert_read(&[
        (
            "id,day,n\n101,2024-01-05,$5.00\n102,2024-01-06,$7.50\n103,2024-01-07,$1.00\n,Total:,$13.50\n",
            "id|day|n",
            3,
            13.5,
        ),
        ("year,n\n2021,5\n2022,7\n2023,9\nTotal,21\n", "year|n", 3, 21.0),
        ("town,n\nAyr,5\nRye,7\n-----,-----\nTOTAL,12\n=====,=====\n", "town|n", 2, 12.0),
        ("town,n\nAyr,5\nRye,7\n\nTotal (2 towns),12\n\nPrinted 5 May\n", "town|n", 2, 12.0),
        ("a,b,n\nN,Ayr,5\nN,Rye,7\nN,Subtotal,12\nS,Ely,4\nS,Subtotal,4\nGrand Total,,16\n", "a|b|n", 3, 16.0),
        ("Ort;n\nUlm;1.200,5\nKiel;7\nSumme;1.207,5\n", "Ort|n", 2, 1207.5),
        ("town,n\nAyr,5\nRye,7\nEly,9\nTotal,21\nAverage,7\nMin,5\nMax,9\nCount,3\n", "town|n", 3, 21.0),
        ("a,b,c,d,e,n\np,q,r,s,t,5\nu,v,w,x,y,7\nu,q,w,s,y,2\n,,,,Total,14\n", "a|b|c|d|e|n", 3, 14.0),
        ("town,n\nAyr,5\nRye,7\nEly,900\nYear to date,912\n", "town|n", 3, 912.0),
        ("town,n\nAyr,5\nRye,7\nEly,9\n**Total**,21\nRows: 3\n", "town|n", 3, 21.0),
    ]);
}

#[test]
fn headers_of_several_rows_are_joined() {
    assert_read(&[
        ("town,mass\nname,kg\nAyr,5\nRye,7\n", "town name|mass kg", 2, 12.0),
        ("Month,Sales\n,in EUR m\nJan,5\nFeb,7\n", "Month|Sales in EUR m", 2, 12.0),
        ("Day,Rain\nyyyy-mm-dd,mm\n2024-01-01,5\n2024-01-02,7\n", "Day yyyy-mm-dd|Rain mm", 2, 12.0),
        (",2024\ntown,sales\nAyr,5\nRye,7\n", "town|sales", 2, 12.0),
        ("Team,2023,,2024,\n,H1,H2,H1,H2\nA,1,2,3,4\nB,5,6,7,8\n", "Team|2023 H1|2023 H2|2024 H1|2024 H2", 2, 12.0),
        (
            ",Plan,,Real,\nTeam,2023,2024,2023,2024\nA,1,2,3,4\nB,5,6,7,8\n",
            "Team|Plan 2023|Plan 2024|Real 2023|Real 2024",
            2,
            12.0,
        ),
        (
            "Team,Plan,,Real,\n,2023,2024,2023,2024\nA,1,2,3,4\nB,5,6,7,8\n",
            "Team|Plan 2023|Plan 2024|Real 2023|Real 2024",
            2,
            12.0,
        ),
        (",P,,R,\nTeam,a,b,a,b\n,kg,t,kg,t\nA,1,2,3,4\nB,5,6,7,8\n", "Team|P a kg|P b t|R a kg|R b t", 2, 12.0),
        ("Team,P,P,R,R\nTeam,a,b,a,b\nA,1,2,3,4\nB,5,6,7,8\n", "Team|P a|P b|R a|R b", 2, 12.0),
        ("Team,Sales,\n,Net,Gross\nA,1,4\nB,5,8\n", "Team|Sales Net|Sales Gross", 2, 12.0),
        ("town,a,b\ntext,int,int\nAyr,1,5\nRye,2,7\n", "town text|a int|b int", 2, 12.0),
        ("town,a,b\n,%,%\nAyr,1,5\nRye,2,7\n", "town|a %|b %", 2, 12.0),
    ]);
}

#[test]
fn what_stands_around_a_table_is_left_out() {
    assert_read(&[
        (
            "Account,12345678\nFrom,01/01/2024\nTo,31/01/2024\n\nday,memo,n\n2024-01-05,a,5\n2024-01-06,b,7\n",
            "day|memo|n",
            2,
            12.0,
        ),
        (
            "Account,12345678\nOpening balance,100.50\n\nday,n\n2024-01-05,5\n2024-01-06,7\n2024-01-07,1\n",
            "day|n",
            3,
            13.0,
        ),
        ("Acme, Inc.\nSales, by town, 2024\n\ntown;n\nAyr;5\nRye;7\n", "town|n", 2, 12.0),
        ("Sales,\nQ1 2024,\n,\ntown,n\nAyr,5\nRye,7\n", "town|n", 2, 12.0),
        ("# ----\n# All users\n# 20240101-20240131\n# ----\n\nPage,Views\n/a,5\n/b,7\n", "Page|Views", 2, 12.0),
        ("2024\ntown,a,n\nAyr,1,5\nRye,2,7\n", "town|a|n", 2, 12.0),
        ("Report,,Run on,2024-05-01\n,,,\ntown,a,b,n\nAyr,1,2,5\nRye,2,3,7\n", "town|a|b|n", 2, 12.0),
        ("town,a,n\n\nAyr,1,5\n\nRye,2,7\n\n", "town|a|n", 2, 12.0),
        ("town,a,n\nAyr,1,5\nRye,2,7\nPage 1 of 2\ntown,a,n\nEly,3,1\nPage 2 of 2\n", "town|a|n", 3, 13.0),
        ("town,a,n\nAyr,1,5\nRye,2,7\n\n1,Provisional figures\n2,Revised in May\n", "town|a|n", 2, 12.0),
        ("town,n\nAyr,5\nRye,7\n\nRecord count,2\n", "town|n", 2, 12.0),
        ("town,n\nAyr,5\nRye,7\n\nstaff,hours\nAl,40\nBo,35\n", "town|n", 2, 12.0),
        ("#town,n\nAyr,5\nRye,7\n", "#town|n", 2, 12.0),
        ("\"town,n\"\n\"Ayr,5\"\n\"Rye,7\"\n", "town|n", 2, 12.0),
    ]);
}

#[test]
fn numbers_in_any_dress_add_up() {
    assert_read(&[
        ("a;n\nx;1 234,50 €\ny;-7,25 €\n", "a|n", 2, 1227.25),
        ("a,n\nx,\" $ 1,200.00 \"\ny, $ -   \nz, $ (45.50)\n", "a|n", 3, 1154.5),
        ("a;n\nx;12,5 %\ny;-2,5 %\n", "a|n", 2, 0.1),
        ("a,n\nx,(12.5%)\ny,(2.5)%\nz,+25%\n", "a|n", 3, 0.1),
        ("a;n\nx;CHF 1'200.50\ny;CHF 12.–\n", "a|n", 2, 1212.5),
        ("a;n\nx;1.200,-\ny;7,50\n", "a|n", 2, 1207.5),
        ("a,n\nx,\"Rs. 1,20,000\"\ny,Rs.500\n", "a|n", 2, 120_500.0),
        ("a;n\nx;1.200,50 kr.\ny;7,00 kr.\n", "a|n", 2, 1207.5),
        ("a,n\nx,5.\ny,.5\nz,1E+3\n", "a|n", 3, 1005.5),
        ("a,n\nx,'5\ny,'7\n", "a|n", 2, 12.0),
        ("a,n\nx,5\ny,#NA\nz,not available\nw,N.A.\nv,:\nu,#NV\nt,no data\n", "a|n", 7, 5.0),
        ("a,n\nx,\u{202a}-5\u{202c}\ny,\u{200e}7\n", "a|n", 2, 2.0),
        ("a\tn\nx\t1.234\ny\t12.345.678\n", "a|n", 2, 12_346_912.0),
        ("a,n\nx,\"0,125\"\ny,\"1,250\"\n", "a|n", 2, 1.375),
    ]);
}
