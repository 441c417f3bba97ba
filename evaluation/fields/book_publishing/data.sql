CREATE TABLE authors AS
SELECT a, 100 + a AS AuthorID,
    ['Nora', 'Tobias', 'Leila', 'Cormac', 'Yuki', 'Adaeze', 'Felix', 'Ingrid'][a % 8 + 1] || ' '
        || ['Ashdown', 'Bellweather', 'Quill', 'Marchetti', 'Okonedo', 'Strand', 'Thackray', 'Voysey', 'Wren'][a % 9 + 1] AS AuthorName,
    pick(['United Kingdom', 'Ireland', 'Canada', 'Nigeria', 'India'], u(a, 'home') ** 1.5) AS HomeCountry,
    CASE WHEN u(a, 'agented') < 0.8 THEN pick(['Pell & Rowe', 'Inkwright', 'Dunmore Associates', 'Blue Gate'], u(a, 'agency')) END AS LiteraryAgency
FROM range(32) t(a);

CREATE TABLE titles AS
SELECT b, 5000 + b AS TitleID,
    ['The Salt', 'A Quiet', 'The Last', 'The Glass', 'The Hollow', 'A Borrowed', 'The Midnight', 'The Paper', 'The Bitter', 'A Northern'][b % 10 + 1] || ' '
        || ['Orchard', 'Harbour', 'Garden', 'Kingdom', 'Table', 'River', 'Signal', 'Lantern', 'Road'][b // 10 + 1] AS TitleName,
    100 + CASE WHEN b < 32 THEN b ELSE below(32, u(b, 'author') ** 1.4) END AS AuthorID,
    pick(['Kestrel Press', 'Longacre', 'Tidewater', 'Small Hours'], u(b, 'imprint')) AS Imprint,
    pick(['Crime', 'Literary Fiction', 'Romance', 'Science Fiction', 'Biography', 'Cookery', 'History'], u(b, 'genre') ** 1.2) AS Genre,
    DATE '2018-01-04' + 7 * below(260, u(b, 'published')) AS PublicationDate,
    160 + 8 * below(55, u(b, 'pages')) AS PageCount,
    2000 + 250 * below(160, u(b, 'advance') ** 2) AS AdvancePaid,
    CASE WHEN u(b, 'prize') < 0.18 THEN 'Yes' ELSE 'No' END AS PrizeWinner
FROM range(90) t(b);

CREATE TABLE draws AS
SELECT i, below(90, u(i, 'title') ** 1.5) AS b,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.92) AS sold,
    pick(['Paperback', 'Paperback', 'Hardback', 'Ebook', 'Audiobook'], u(i, 'format') ** 1.1) AS fmt,
    fmt IN ('Paperback', 'Hardback') AS printed,
    CASE WHEN printed THEN pick(['Chain Bookshop', 'Online Retailer', 'Independent Bookshop', 'Supermarket', 'Library Supplier'], u(i, 'channel') ** 1.3)
        ELSE pick(['Online Retailer', 'Library Supplier'], u(i, 'channel') ** 2.5) END AS channel,
    5 + below(600 - 4 * b, u(i, 'units') ** 2.2) AS units,
    CASE WHEN printed AND u(i, 'returned') < 0.4 THEN below(units, 0.45 * u(i, 'returns')) ELSE 0 END AS back,
    CASE fmt WHEN 'Hardback' THEN 18.99 WHEN 'Paperback' THEN 8.99 WHEN 'Ebook' THEN 4.99 ELSE 13.99 END + below(4, u(b, 'price')) AS price,
    CASE channel WHEN 'Supermarket' THEN 55 WHEN 'Online Retailer' THEN 48 WHEN 'Chain Bookshop' THEN 44 ELSE 33 END + below(9, u(i, 'discount')) AS discount,
    round((units - back) * price * (100 - discount) / 100, 2) AS net
FROM range(2600) t(i);

COPY (SELECT * EXCLUDE (a) FROM authors ORDER BY AuthorID) TO 'Authors.csv';
COPY (SELECT * EXCLUDE (b) FROM titles ORDER BY TitleID) TO 'Titles.csv';
COPY (
    SELECT 80000 + row_number() OVER (ORDER BY sold, i) AS SaleID, sold AS SaleDate, 5000 + b AS TitleID, fmt AS Format, channel AS SalesChannel,
        pick(['UK', 'North America', 'Europe', 'Australia', 'Asia'], u(i, 'territory') ** 1.8) AS Territory,
        units AS UnitsSold, back AS UnitsReturned, price AS ListPrice, discount AS DiscountPct, net AS NetReceipts,
        round(net * (CASE WHEN printed THEN 0.1 ELSE 0.22 END + 0.05 * u(b, 'royalty')), 2) AS RoyaltyAmount
    FROM draws ORDER BY sold, i
) TO 'Sales.csv';
