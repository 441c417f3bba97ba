CREATE TABLE animals AS
SELECT i, below(680, u(i, 'owner')) AS client,
    pick(['Canine', 'Canine', 'Canine', 'Feline', 'Feline', 'Rabbit', 'Avian'], u(i, 'species') ** 1.2) AS kind,
    CASE kind WHEN 'Canine' THEN 5 + 32 * u(i, 'kg') WHEN 'Feline' THEN 3 + 3.5 * u(i, 'kg') WHEN 'Rabbit' THEN 1.2 + 2 * u(i, 'kg') ELSE 0.1 + 0.4 * u(i, 'kg') END AS kg
FROM range(900) t(i);

CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.92) AS seen,
    below(900, u(i, 'pet') ** 1.2) AS pet, below(10, u(i, 'vet') ** 1.25) AS vet, below(7, u(i, 'reason') ** 1.5) AS reason,
    round([52, 44, 34, 240, 520, 210, 130][reason + 1] * (0.7 + 0.7 * u(i, 'fee')), 2) AS fee,
    CASE WHEN u(i, 'drug') < 0.62 THEN round(6 + 95 * u(i, 'drugs') ** 2, 2) ELSE 0 END AS drugs,
    CASE WHEN u(i, 'lab') < 0.22 THEN round(35 + 140 * u(i, 'labs'), 2) ELSE 0 END AS labs
FROM range(3400) t(i);

COPY (
    SELECT 880000 + i AS vis_no, 5000 + pet AS pat_id, 'V' || (10 + vet) AS clin_id, seen AS vis_dt,
        seen - CASE WHEN reason = 5 THEN 0 ELSE below(21, u(i, 'ahead')) END AS bkd_dt,
        ['Consultation', 'Vaccination', 'Recheck', 'Dental', 'Surgery', 'Emergency', 'Euthanasia'][reason + 1] AS vis_type,
        CASE WHEN reason IN (0, 2, 5) THEN pick(['Dermatitis', 'Otitis', 'Gastroenteritis', 'Lameness', 'Obesity', 'Renal Disease', 'Wound'], u(i, 'dx') ** 1.4) END AS dx,
        CASE WHEN u(i, 'weighed') < 0.85 THEN round((SELECT kg FROM animals a WHERE a.i = pet) * (0.95 + 0.1 * u(i, 'wt')), 2) END AS wt_kg,
        CASE WHEN u(i, 'probe') < 0.6 THEN round(37.8 + 2.2 * u(i, 'temp') ** 2, 1) END AS temp_c,
        [12, 8, 8, 45, 70, 30, 25][reason + 1] + below(16, u(i, 'mins')) AS dur_min,
        fee AS prof_fee, drugs AS rx_amt, labs AS lab_amt, round(fee + drugs + labs, 2) AS inv_tot,
        CASE WHEN u(i, 'owing') < 0.09 THEN round((fee + drugs + labs) * pick([0.5, 1], u(i, 'part')), 2) ELSE 0 END AS bal_due,
        (u(i, 'ooh') < CASE WHEN reason = 5 THEN 0.6 ELSE 0.03 END)::INT AS ooh_flg,
        (reason IN (4, 5) AND u(i, 'admit') < 0.45)::INT AS admit_flg,
        (reason <> 6 AND u(i, 'again') < 0.18 + 0.015 * vet)::INT AS fup_req,
        'R' || (1 + below(4, u(i, 'room'))) AS rm, pick(['kb', 'jt', 'sys', 'am'], u(i, 'user')) AS upd_by
    FROM draws ORDER BY seen, i
) TO 'visits.csv';

COPY (
    SELECT 5000 + i AS pat_id,
        pick(['Bella', 'Milo', 'Luna', 'Alfie', 'Pip', 'Nala', 'Ziggy', 'Mabel', 'Otis', 'Willow', 'Biscuit', 'Juno'], u(i, 'name')) AS pat_nm,
        'CL' || (2000 + client) AS client_no, kind AS spp,
        pick(CASE kind WHEN 'Canine' THEN ['Labrador', 'Cockapoo', 'French Bulldog', 'Border Collie', 'Dachshund', 'Whippet']
            WHEN 'Feline' THEN ['Domestic Shorthair', 'Ragdoll', 'Maine Coon', 'Siamese'] WHEN 'Rabbit' THEN ['Mini Lop', 'Lionhead'] ELSE ['Budgerigar', 'Cockatiel'] END, u(i, 'breed') ** 1.3) AS breed,
        pick(['Male', 'Female'], u(i, 'sex')) AS sex,
        CASE WHEN kind <> 'Avian' AND u(i, 'neuter') < 0.72 THEN 'Y' ELSE 'N' END AS neut,
        CASE WHEN u(i, 'known') > 0.05 THEN DATE '2010-01-01' + below(4600, u(i, 'born')) END AS dob,
        CASE WHEN u(i, 'insured') < 0.42 THEN pick(['PawSure', 'Tailwise', 'Hearth Mutual'], u(i, 'insurer')) END AS ins_co,
        CASE WHEN u(i, 'chip') < 0.8 THEN 'MC' || (98100000 + 37 * i) END AS chip_no
    FROM animals ORDER BY i
) TO 'patients.csv';

COPY (
    SELECT 'V' || (10 + i) AS clin_id,
        ['Dr Ashby', 'Dr Brennan', 'Dr Cheung', 'Dr Dalgaard', 'Dr Eze', 'Dr Fontaine', 'Dr Gill', 'Dr Horvat', 'Dr Iqbal', 'Dr Joyce'][i + 1] AS clin_nm,
        ['Mill Lane', 'Harbourside', 'Westgate'][i % 3 + 1] AS site,
        ['Partner', 'Associate', 'Partner', 'Associate', 'Associate', 'Locum', 'Associate', 'New Grad', 'Locum', 'New Grad'][i + 1] AS grade,
        7010000 + below(9000, u(i, 'reg')) AS reg_no
    FROM range(10) t(i)
) TO 'clinicians.csv';
