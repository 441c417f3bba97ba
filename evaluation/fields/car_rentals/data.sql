CREATE TABLE cars AS
SELECT v, 1 + below(12, u(v, 'model')) AS m FROM range(140) t(v);

CREATE TABLE draws AS
SELECT i, below(140, u(i, 'car')) AS car,
    below(8, u(i, 'branch') ** 1.35) AS origin,
    DATE '2023-01-01' + below(731, u(i, 'day') ** 0.9) AS went,
    1 + below(14, u(i, 'days') ** 2) AS span,
    below(1300, u(i, 'renter') ** 1.4) AS renter
FROM range(3200) t(i);

COPY (
    SELECT 'RA' || (310000 + row_number() OVER (ORDER BY went, i)) AS AgreementNo,
        upper(md5('confirm' || i)[:7]) || 'X' AS ConfirmationCode,
        5000 + car AS VehicleId,
        10 + origin AS BranchId,
        'RN' || (20000 + renter) AS RenterId,
        21 + below(52, u(renter, 'age') ** 1.3) AS RenterAge,
        pick(['US', 'CA', 'GB', 'DE', 'MX', 'AU'], u(renter, 'country') ** 3) AS LicenceCountry,
        went - below(50 + 4 * origin, u(i, 'lead') ** 2) AS ReservedOn,
        went AS CheckOutDate,
        went + span AS DueBackDate,
        went + span + CASE WHEN u(i, 'late') < 0.09 + origin * 0.012 THEN 1 + below(3, u(i, 'over')) ELSE 0 END AS CheckInDate,
        pick(['Website', 'Travel Agent', 'Mobile App', 'Broker', 'Phone'], u(i, 'source') ** 1.5) AS BookingSource,
        pick(['Leisure', 'Corporate', 'Insurance Replacement', 'Government'], u(i, 'plan') ** 2) AS RatePlan,
        round(28 + m * 6 + 22 * u(i, 'rate'), 2) AS DailyRate,
        round(DailyRate * (CheckInDate - went), 2) AS RentalRevenue,
        span * (35 + below(130, u(i, 'miles'))) AS DistanceMiles,
        (u(i, 'waiver') < 0.3 + origin * 0.025)::INT AS HasDamageWaiver,
        (u(i, 'gps') < 0.14)::INT AS HasGps,
        (u(i, 'oneway') < 0.11)::INT AS IsOneWay,
        CASE WHEN u(i, 'fuel') < 0.2 THEN round(15 + 70 * u(i, 'litres'), 2) END AS RefuelFee,
        CASE WHEN u(i, 'damage') < 0.07 THEN round(90 + 2200 * u(i, 'repair') ** 2, 2) END AS DamageRepairCost,
        CASE WHEN u(i, 'survey') < 0.5 THEN 1 + below(5, u(i, 'stars') ** 0.5) END AS FeedbackStars,
        'B' || strftime(CheckInDate, '%y%m') AS ExportBatch
    FROM draws JOIN cars ON v = car ORDER BY went, i
) TO 'RentalAgreements.csv';

COPY (
    SELECT 5000 + v AS VehicleId,
        chr(65 + v::INT % 26) || chr(75 + v::INT // 26) || '-' || (1000 + below(9000, u(v, 'plate'))) AS PlateNo,
        ['Kia', 'Nissan', 'Toyota', 'Hyundai', 'Toyota', 'Nissan', 'Ford', 'Toyota', 'Kia', 'Chrysler', 'Tesla', 'BMW'][m] AS Make,
        ['Rio', 'Versa', 'Corolla', 'Elantra', 'Camry', 'Altima', 'Escape', 'RAV4', 'Carnival', 'Pacifica', 'Model Y', '530i'][m] AS Model,
        ['Economy', 'Compact', 'Full Size', 'SUV', 'Minivan', 'Premium'][(m + 1) // 2] AS VehicleClass,
        CASE WHEN m = 11 THEN 'Electric' WHEN m IN (3, 5, 7, 8) AND u(v, 'hybrid') < 0.6 THEN 'Hybrid' ELSE 'Gasoline' END AS Powertrain,
        2020 + below(3, u(v, 'year')) AS ModelYear,
        pick(['White', 'Silver', 'Black', 'Blue', 'Red'], u(v, 'paint') ** 1.4) AS ExteriorColor,
        make_date(ModelYear, 1, 10) + below(320, u(v, 'fleet')) AS InServiceDate,
        15000 + m * 2900 + below(3000, u(v, 'cost')) AS AcquisitionCost,
        (u(v, 'lease') < 0.35)::INT AS IsLeased
    FROM cars ORDER BY v
) TO 'Vehicles.csv';

COPY (
    SELECT 10 + b AS BranchId,
        ['Orlando Intl', 'Sky Harbor', 'Miami Beach', 'Denver Intl', 'Tampa Downtown', 'Scottsdale', 'Boulder', 'Tucson Central'][b + 1] AS BranchName,
        ['Florida', 'Arizona', 'Florida', 'Colorado', 'Florida', 'Arizona', 'Colorado', 'Arizona'][b + 1] AS BranchState,
        CASE WHEN b IN (0, 1, 3) THEN 'Airport' ELSE 'Neighborhood' END AS BranchType,
        ['Dana Pruitt', 'Luis Arriaga', 'Wen Zhao', 'Colin Marsh'][b // 2 + 1] AS AreaManager,
        'CC-' || (4400 + b * 7) AS CostCenter
    FROM range(8) t(b)
) TO 'Branches.csv';
